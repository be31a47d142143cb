"""A pattern, as parsed from a rule's ``match``."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from rulekit.errors import RulekitError


class Place(NamedTuple):
    """A position in a file, counted from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class RuleError(RulekitError):
    """A fault in a rule, with where it stands."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(f"{place}: {reason}")
        self.place, self.reason = place, reason

    def __reduce__(self) -> tuple[type, tuple[Place, str]]:
        return type(self), (self.place, self.reason)


@dataclass(frozen=True)
class Test:
    """A condition on one word.

    ``subject`` is a field, a feature, a layer or a predicate. ``values`` are the alternatives,
    or one expression, lexicon, comparison with its number, or nothing. A ``phrase`` test holds for
    any word of a lexicon's phrase, and the other two tests of lexicons for its head.
    """

    kind: Literal["equals", "regex", "lexicon", "listed", "phrase", "score", "span", "predicate"]
    subject: str
    values: tuple[str, ...]
    negated: bool
    place: Place
    text: str


@dataclass(frozen=True)
class Node:
    """A word in a pattern. One that is written without a name gets one that starts with ``_``."""

    name: str
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class Step:
    """One edge, down to a dependent or ``up`` to the head. No ``relations`` means any.

    If they are ``excluded``, it means any but those.
    """

    relations: frozenset[str]
    up: bool
    excluded: bool = False


@dataclass(frozen=True)
class Jump:
    """A step that is no edge of the tree. ``up`` takes it backwards.

    ``previous`` leads to the root of the sentence before, and ``antecedent`` from a pronoun to the
    noun that it stands for.
    """

    kind: str
    up: bool


JUMPS = ("previous", "antecedent")


@dataclass(frozen=True)
class Path:
    """Parts in a ``row``, a ``choice`` of parts, or one part with ``?``, ``*`` or ``+``."""

    kind: Literal["row", "choice", "?", "*", "+"]
    parts: tuple[Route, ...]


Route = Path | Step | Jump


@dataclass(frozen=True)
class Edge:
    """How two words are tied: by a path, by ``<`` or ``<<``, or by a field that they share."""

    source: str
    target: str
    kind: Literal["path", "<", "<<", "=", "!="]
    path: Route | None = None
    fields: tuple[str, str] = ("", "")


@dataclass(frozen=True)
class Clause:
    """One line of a pattern: words and edges, or a ``without`` or ``optional`` group of clauses."""

    kind: Literal["match", "without", "optional"]
    text: str
    place: Place
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    clauses: tuple[Clause, ...] = ()

    def names(self) -> list[str]:
        """The names that a match of this clause can bind."""
        if self.kind == "without":
            return []
        inner = [name for clause in self.clauses for name in clause.names()]
        return list(dict.fromkeys([*(node.name for node in self.nodes), *inner]))

    def walk(self) -> Iterator[Clause]:
        """This clause and those within it, however deep."""
        yield self
        for clause in self.clauses:
            yield from clause.walk()

    def tests(self) -> Iterator[Test]:
        """Every test, however deep."""
        return (test for clause in self.walk() for node in clause.nodes for test in node.tests)


Pattern = tuple[Clause, ...]


class SubPattern(NamedTuple):
    """A named pattern that others call, with the names that a call gives words for."""

    parameters: tuple[str, ...]
    pattern: Pattern


def reverse(path: Route) -> Route:
    """The same path, walked from its end."""
    if not isinstance(path, Path):
        return replace(path, up=not path.up)
    return Path(path.kind, tuple(reverse(part) for part in reversed(path.parts)))
