"""A ``stanza.Document`` as a graph. Nothing here imports Stanza."""

from collections.abc import Sequence
from typing import Any

from rulekit.errors import RulekitError
from rulekit.graph.conllu import word_offsets
from rulekit.graph.model import Graph, Word


def from_stanza(document: Any) -> Graph:
    """Convert a parsed document."""
    if not all(word.deprel for sentence in document.sentences for word in sentence.words) or (
        not document.sentences and (document.text or "").strip()
    ):
        raise RulekitError(
            "the stanza.Document has no dependency parse. Run it through a pipeline with "
            "processors='tokenize,mwt,pos,lemma,depparse', or give its text."
        )
    text = document.text if isinstance(document.text, str) else None
    if text is None:
        text = " ".join(token.text for s in document.sentences for token in s.tokens)
    graph = Graph(text)
    add_sentences(graph, document.sentences, text, range(len(text) + 1))
    return graph


def add_sentences(graph: Graph, sentences: Any, text: str, offsets: Sequence[int]) -> None:
    """Append Stanza's sentences of ``text``, whose character ``i`` is at ``offsets[i]``."""
    done = 0
    for sentence in sentences:
        words: list[Word] = []
        for token in sentence.tokens:
            start, end = token.start_char, token.end_char
            if start is None or text[start:end].split() != token.text.split():
                found = text.find(token.text, done)
                if found >= 0 or start is None:
                    start, end = (found, found + len(token.text)) if found >= 0 else (done, done)
            done = end
            if len(token.words) > 1:
                at = len(graph) + len(words)
                graph.multiwords[range(at, at + len(token.words))] = token.text
            places = word_offsets([word.text for word in token.words], text[start:end], start)
            words += [
                Word(
                    " ".join(word.text.split()),
                    offsets[begin],
                    offsets[stop],
                    " ".join((word.lemma or "_").split()),
                    word.upos or "_",
                    word.xpos or "_",
                    word.feats or "_",
                    word.head or 0,
                    word.deprel or "_",
                )
                for word, (begin, stop) in zip(token.words, places, strict=True)
            ]
        graph.add_sentence(words)
