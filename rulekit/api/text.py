"""Cutting text into words and sentences, and the tags that a parser gives them."""

from rulekit.graph.tags import RELATIONS, UPOS
from rulekit.pipeline.splitting import WordsParser
from rulekit.text.language import likeliest_language
from rulekit.text.markup import strip_markup
from rulekit.text.ngrams import ngrams
from rulekit.text.sentences import LONGEST_SENTENCE, boundary_strength, split_sentences
from rulekit.text.words import Words, WordSplitter

__all__ = [
    "LONGEST_SENTENCE",
    "RELATIONS",
    "UPOS",
    "WordSplitter",
    "Words",
    "WordsParser",
    "boundary_strength",
    "likeliest_language",
    "ngrams",
    "split_sentences",
    "strip_markup",
]
