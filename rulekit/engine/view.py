"""A graph as the matcher sees it, with the indexes that all rules share."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar

from rulekit.graph import Graph
from rulekit.lexicon import Lexicons
from rulekit.lexicon.entries import Parted

Key = TypeVar("Key")
Value = TypeVar("Value")
Row = tuple[int, ...]
"""The words that are bound so far."""


class Memo(dict[Key, Value]):
    """A function's values, each worked out when it is first looked up."""

    __slots__ = ("_make",)

    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> Value:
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
        self.columns = Memo(partial(_column, graph))
        self.index = Memo(partial(_index, graph))
        self.terms = lexicons.found_in(graph)
        self.covered = Memo(partial(_covered, graph))
        self.answers: dict[tuple[object, int], bool] = {}
        """What each predicate has said of each word."""

    def sentence_before(self, word: int) -> range:
        """The words of the review's previous sentence; none in its first."""
        start = self.graph.sentence_of[word].start
        return self.graph.sentence_of[start - 1] if start else range(0)

    @property
    def particle_verbs(self) -> dict[int, Parted]:
        return self.terms.particle_verbs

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
    return list(map(partial(feature, name), graph.feats))


@lru_cache(10_000)
def feature(name: str, feats: str) -> str:
    """The value of one of a word's features; nothing if it lacks it."""
    key = f"{name}="
    return next((pair[len(key) :] for pair in feats.split("|") if pair.startswith(key)), "")


def _covered(graph: Graph, layer: str) -> set[int]:
    """The words in a layer of spans or marks. A mark that holds for one aspect lies on that."""
    marked = {m.opinion if m.aspect is None else m.aspect for m in graph.marks.get(layer, ())}
    return marked.union(*(range(span.start, span.stop) for span in graph.spans.get(layer, ())))


def _index(graph: Graph, name: str) -> dict[str, list[int]]:
    index = defaultdict(list)
    for word, value in enumerate(_column(graph, name)):
        index[value].append(word)
    if name == "deprel":  # a bare relation includes its subtypes
        for subtype in [relation for relation in index if ":" in relation]:
            index[subtype.partition(":")[0]] += index[subtype]
    return index


def is_among(relations: frozenset[str], deprel: str) -> bool:
    """Whether a relation, with or without its subtype, is one of these. An empty set has all."""
    return not relations or deprel in relations or deprel.partition(":")[0] in relations
