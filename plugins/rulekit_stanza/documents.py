"""A ``stanza.Document`` as a graph. Nothing here imports Stanza."""

import re
from collections.abc import Sequence
from typing import Any

from rulekit import RulekitError
from rulekit.graph import Graph, Word, word_offsets


def from_stanza(document: Any) -> Graph:
    """Convert a parsed document."""
    if not all(word.deprel for sentence in document.sentences for word in sentence.words) or (
        not document.sentences and (document.text or "").strip()
    ):
        raise RulekitError(
            "the stanza.Document has no dependency parse. Run it through a pipeline with "
            "processors='tokenize,pos,lemma,depparse', or give its text."
        )
    text = document.text if isinstance(document.text, str) else None
    if text is None:
        text = " ".join(token.text for s in document.sentences for token in s.tokens)
    graph = Graph(text)
    add_sentences(graph, document.sentences, text, range(len(text) + 1))
    return graph


def _place(token: Any, text: str, done: int) -> tuple[int, int]:
    """Where a token stands. Stanza may have dropped white space within it, as in Chinese."""
    start, end, letters = token.start_char, token.end_char, "".join(token.text.split())
    if start is not None and "".join(text[start:end].split()) == letters:
        return start, end
    found = re.compile(r"\s*".join(map(re.escape, letters))).search(text, done)
    if found and (start is None or not text[done : found.start()].strip()):
        return found.span()
    return (done, done) if start is None else (start, end)


def add_sentences(graph: Graph, sentences: Any, text: str, offsets: Sequence[int]) -> None:
    """Append Stanza's sentences of ``text``, whose character ``i`` is at ``offsets[i]``."""
    done = 0
    for sentence in sentences:
        words: list[Word] = []
        for token in sentence.tokens:
            start, end = _place(token, text, done)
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
