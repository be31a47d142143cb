"""A graph as the matcher sees it, with the indexes that all rules share."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from rulekit.graph import Graph
from rulekit.lexicon import Found, Lexicons
from rulekit.lexicon.entries import Parted

Value = TypeVar("Value")


class _Memo(dict[str, Value]):
    def __init__(self, make: Callable[[str], Value]) -> None:
        self._make = make

    def __missing__(self, key: str) -> Value:
        value = self[key] = self._make(key)
        return value


class View:
    """Each of ``columns``, ``index``, ``terms`` and ``covered`` is filled when first asked."""

    def __init__(self, graph: Graph, lexicons: Lexicons) -> None:
        self.graph = graph
        self.lexicons = lexicons
        self.head = graph.head
        self.children = graph.children
        self.deprel = graph.deprel
        self.budget = 0
        columns = self.columns = _Memo(lambda name: _column(graph, name))
        self.index = _Memo(lambda name: _index(columns[name]))
        self.terms: dict[str, dict[int, Found]] = lexicons.found_in(graph)
        self.covered: dict[str, set[int]] = _Memo(lambda layer: _covered(graph, layer))

    def sentence_before(self, word: int) -> range:
        """The words of the review's previous sentence; none in its first."""
        start = self.graph.sentence_of[word].start
        return self.graph.sentence_of[start - 1] if start else range(0)

    @cached_property
    def particle_verbs(self) -> dict[int, Parted]:
        return self.lexicons.particle_verbs(self.graph)

    def spend(self, steps: int) -> None:
        """Count work against the budget of the pattern that is being matched."""
        self.budget -= steps
        if self.budget < 0:
            raise OverBudget


class OverBudget(Exception):  # noqa: N818 - caught by the matcher, never seen outside
    """A pattern has tried more bindings than the size of the review warrants."""


def _column(graph: Graph, name: str) -> Sequence[Any]:
    """A field for each word. Forms and lemmas are case-folded, unless asked for as written."""
    match name:
        case "lemma":
            return graph.term
        case "form":
            return graph.folded
        case "written form" | "written lemma" | "upos" | "xpos" | "deprel":
            return getattr(graph, name.removeprefix("written "))  # type: ignore[no-any-return]
    key = f"{name}="
    values = {
        feats: next((f[len(key) :] for f in feats.split("|") if f.startswith(key)), "")
        for feats in set(graph.feats)
    }
    return [values[feats] for feats in graph.feats]


def _covered(graph: Graph, layer: str) -> set[int]:
    """The words in a layer of spans or marks. A mark that holds for one aspect lies on that."""
    marked = {m.opinion if m.aspect is None else m.aspect for m in graph.marks.get(layer, ())}
    return marked.union(*(range(span.start, span.stop) for span in graph.spans.get(layer, ())))


def _index(column: Sequence[str]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for word, value in enumerate(column):
        index[value].append(word)
    return index


class RelationSet(dict[str, bool]):
    """Whether a relation, with or without its subtype, is one of the given ones, or is not."""

    def __init__(self, relations: frozenset[str], excluded: bool = False) -> None:
        self._relations, self._excluded = relations, excluded

    def __missing__(self, deprel: str) -> bool:
        relations = self._relations
        named = not relations or deprel in relations or deprel.partition(":")[0] in relations
        self[deprel] = named != self._excluded
        return self[deprel]
