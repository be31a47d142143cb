"""A stage that reads drawn-out words, such as "goooood", as opinions."""

import re
from collections.abc import Sequence

from rulekit import Context, Graph, Stage
from rulekit.graph import Evidence, Link

EVIDENCE = (Evidence("model", "example"),)
CANDIDATES = "example.candidates"


class DrawnOut(Stage):
    name = "example"
    needs = frozenset({"words"})
    provides = frozenset({CANDIDATES})

    def __init__(self, context: Context) -> None:
        self.context = context

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            links = (self.link(graph, word) for word in range(len(graph)))
            graph.links[CANDIDATES] = [link for link in links if link]

    def link(self, graph: Graph, word: int) -> Link | None:
        written = graph.folded[word]
        opinions = self.context.lexicons.get("opinions")
        for plain in (re.sub(r"(.)\1{2,}", short, written) for short in (r"\1\1", r"\1")):
            entries = opinions.entries(plain) if plain != written else []
            if entries and (score := entries[0].score):
                confidence = self.context.options["example"]["confidence"]
                polarity = "positive" if score > 0 else "negative"
                span = graph.span(word, word + 1)
                return Link(None, span, EVIDENCE, polarity, score / 4, confidence=confidence)
        return None
