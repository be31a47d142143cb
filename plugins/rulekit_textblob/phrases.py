"""Noun phrases, kept only where the n-gram dictionary knows them."""

from collections.abc import Sequence
from functools import lru_cache

from rulekit import Context, Stage
from rulekit.api.layers import SYNTAX
from rulekit.graph import Evidence, Graph, Span
from rulekit_textblob.library import chunker

LAYER = "textblob.phrases"
_BREAKS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "IN", "TO", ",", "."})
"""Tags that the chunker never puts in a noun phrase."""


class NounPhraseStage(Stage):
    """Marks each term of the ``aspects`` lexicon that ends one of TextBlob's noun phrases."""

    name = "textblob"
    on_demand = True
    needs = frozenset({SYNTAX})
    provides = frozenset({LAYER})

    def __init__(self, context: Context) -> None:
        self._context = context

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            spans = graph.spans[LAYER] = []
            for span, entries in self._context.lexicons.found_in(graph)["aspects"].values():
                if _ends_phrase(graph, span.stop - 1):
                    evidence = (Evidence("model", "textblob"), entries[0].evidence)
                    spans.append(Span(span.start, span.stop, span.head, evidence))


def _ends_phrase(graph: Graph, word: int) -> bool:
    """Only the words up to the nearest breaks are chunked, and such short rows of tags recur."""
    tags, sentence = graph.xpos, graph.sentence_of[word]
    start, stop = word, word + 1
    while start - 1 in sentence and tags[start - 1] not in _BREAKS:
        start -= 1
    while stop in sentence and tags[stop] not in _BREAKS:
        stop += 1
    last, after = _chunks(*tags[start:stop])[word - start :][:2]
    return last.endswith("NP") and not (after == "I-NP" and tags[word + 1].startswith("NN"))


@lru_cache(10_000)
def _chunks(*tags: str) -> list[str]:
    return [row[2] for row in chunker()([["", tag] for tag in tags])] + ["O"]
