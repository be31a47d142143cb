"""Noting in each record the language that it was read in."""

from collections.abc import Sequence

from rulekit import Stage
from rulekit.graph import Field, Graph


class LanguageStage(Stage):
    name = "read_in"
    provides = frozenset({name})
    fields = (Field(name, of="review", doc="The code of the language that the row was read in."),)

    def __init__(self, lang: str) -> None:
        self._lang = lang

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            graph.values[self.name] = self._lang
