"""A text as the voters read it."""

from collections.abc import Mapping

import regex

from rulekit.api.models import word_key
from rulekit.api.text import ngrams, strip_markup

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}']+|\S")
_DRAWN_OUT = regex.compile(r"(\X)\1{2,}")
_MOST_WORDS = 400


def words_of(text: str) -> list[str]:
    """The first 400 words and marks, in lower case, with "supeeeer" cut to "supeer"."""
    plain = " ".join(map(word_key, strip_markup(text)[0].split()[:_MOST_WORDS]))
    return _WORD.findall(_DRAWN_OUT.sub(r"\1\1", plain))[:_MOST_WORDS]


def gram_features(words: list[str]) -> list[str]:
    """Character 1- to 5-grams, and word 1- to 3-grams."""
    line = f" {' '.join(words)} "
    letters = [line[at : at + size] for size in range(1, 6) for at in range(len(line) - size + 1)]
    return letters + [f"\t{gram}" for gram in ngrams(words)]


def cluster_features(words: list[str], clusters: Mapping[str, int]) -> list[str]:
    """The words, and the cluster that each one's skip-gram vector falls in."""
    return [*words, *(f"\t{clusters[word]}" for word in words if word in clusters)]
