"""Noun phrases, kept only where the n-gram dictionary knows them."""

from collections.abc import Sequence

from rulekit import Context, Stage
from rulekit.api.layers import SYNTAX
from rulekit.graph import Evidence, Graph, Span
from rulekit_textblob.library import chunker

LAYER = "textblob.phrases"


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
            chunks: dict[range, list[str]] = {}
            for span, entries in self._context.lexicons.found_in(graph)["aspects"].values():
                sentence = graph.sentence_of[span.head]
                if sentence not in chunks:
                    tagged = [[graph.form[word], graph.xpos[word]] for word in sentence]
                    chunks[sentence] = [row[2] for row in chunker()(tagged)] + ["O"]
                last, after = chunks[sentence][span.stop - sentence.start - 1 :][:2]
                goes_on = after == "I-NP" and graph.xpos[span.stop].startswith("NN")
                if last.endswith("NP") and not goes_on:
                    evidence = (Evidence("model", "textblob"), entries[0].evidence)
                    spans.append(Span(span.start, span.stop, span.head, evidence))
