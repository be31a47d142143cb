"""Edge paths as automata, whose states are made when a walk first comes to them."""

# ruff: noqa: RUF005 - unpacking a row into a longer one builds a list first

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from rulekit.engine.pronouns import antecedent
from rulekit.engine.view import Memo, Row, View, is_among
from rulekit.graph import ROOT
from rulekit.rules.patterns import Jump, Path, Route, Step

Walk = Callable[[View, list[Row], int], list[Row]]
"""Lengthens each row by each word that can be reached from its word at a place."""
_Rest = tuple[Route, ...]
"""What is left of a path."""


class State:
    """A point along a path, which may end here if it is ``final``.

    It may go on by any of its ``steps`` and ``jumps``. ``ups`` and ``downs`` give the state beyond
    an edge, by the edge's relation.
    """

    __slots__ = ("downs", "final", "goes_on", "jumps", "steps", "ups")

    def __init__(self, rests: Iterable[_Rest]) -> None:
        self.final = False
        self.steps: list[tuple[Step, _Rest]] = []
        self.jumps: list[tuple[Jump, frozenset[_Rest]]] = []
        ways = list(rests)
        for way in ways:  # grows while it is walked
            if not way:
                self.final = True
            elif isinstance(way[0], Step):
                self.steps.append((way[0], way[1:]))
            elif isinstance(way[0], Jump):
                self.jumps.append((way[0], frozenset([way[1:]])))
            else:
                ways += [new for part in _unfolded(way[0]) if (new := part + way[1:]) not in ways]
        self.goes_on = bool(self.steps or self.jumps)
        directions = {step.up for step, _ in self.steps}
        self.ups = Memo(partial(self._beyond, True)) if True in directions else None
        self.downs = Memo(partial(self._beyond, False)) if False in directions else None

    def _beyond(self, up: bool, deprel: str) -> State | None:
        rests = frozenset(
            rest
            for step, rest in self.steps
            if step.up == up and is_among(step.relations, deprel) != step.excluded
        )
        return _state(rests) if rests else None


_state = lru_cache(10_000)(State)


def _unfolded(path: Path) -> list[_Rest]:
    """The ways to go along a path, with its outermost operator taken off."""
    if path.kind == "row":
        return [path.parts]
    if path.kind == "choice":
        return [(part,) for part in path.parts]
    once = path.parts if path.kind == "?" else (*path.parts, Path("*", path.parts))
    return [once] if path.kind == "+" else [once, ()]


@lru_cache(10_000)
def compile_walk(path: Route) -> Walk:
    """The walk leaves each word in each state once, so it ends even on a cycle."""
    start = State([(path,)])
    if isinstance(path, Step):
        return _one_edge(start)

    def walk(view: View, rows: list[Row], slot: int) -> list[Row]:
        head, children, deprel = view.head, view.children, view.deprel
        longer: dict[Row, None] = {}
        seen = set()
        for row in rows:
            points = [(row[slot], start)]
            for word, state in points:  # grows while it is walked
                if state is not start and state.goes_on:
                    if (point := (row, word, state)) in seen:
                        continue
                    seen.add(point)
                    view.spend(1)
                if state.final:
                    longer[row + (word,)] = None
                if (downs := state.downs) is not None:
                    for child in children[word]:
                        if beyond := downs[deprel[child]]:
                            points.append((child, beyond))
                ups = state.ups
                if ups is not None and (beyond := ups[deprel[word]]) and head[word] != ROOT:
                    points.append((head[word], beyond))
                if state.jumps:
                    points += _jumped(view, word, state)
            if len(longer) > view.budget:
                break
        view.spend(len(longer))
        return list(longer)

    return walk


def _one_edge(start: State) -> Walk:
    """The commonest path, which reaches no word twice."""
    beyond = start.downs if start.ups is None else start.ups
    assert beyond is not None

    def up(view: View, rows: list[Row], slot: int) -> list[Row]:
        head, deprel = view.head, view.deprel
        return [r + (head[w],) for r in rows if beyond[deprel[w := r[slot]]] and head[w] != ROOT]

    def down(view: View, rows: list[Row], slot: int) -> list[Row]:
        children, deprel = view.children, view.deprel
        if len(rows) > 100:
            view.spend(sum(len(children[row[slot]]) for row in rows))
        return [row + (c,) for row in rows for c in children[row[slot]] if beyond[deprel[c]]]

    return down if start.ups is None else up


def _jumped(view: View, word: int, state: State) -> list[tuple[int, State]]:
    return [
        (other, _state(rest))
        for jump, rest in state.jumps
        for other in (_back if jump.up else _forth)(view, jump, word)
    ]


def _forth(view: View, jump: Jump, word: int) -> list[int]:
    if jump.kind == "previous":
        before = view.sentence_before(word)
        view.spend(len(before))
        return [other for other in before if view.head[other] == ROOT]
    noun = antecedent(view, word)
    return [] if noun is None else [noun]


def _back(view: View, jump: Jump, word: int) -> list[int]:
    """A jump to a word starts in its sentence or the next."""
    sentence_of = view.graph.sentence_of
    own = sentence_of[word]
    stop = sentence_of[own.stop].stop if own.stop < len(view.head) else own.stop
    return [other for other in range(own.start, stop) if word in _forth(view, jump, other)]
