"""Patterns, compiled once into a plan: look up the rarest word, then walk edges from it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from rulekit.engine.conditions import (
    Operation,
    Predicate,
    compile_filter,
    compile_lookup,
    is_cue,
    share,
)
from rulekit.engine.paths import State, Walk, compile_walk
from rulekit.engine.view import OverBudget, Row, View
from rulekit.graph import ROOT
from rulekit.rules.patterns import Clause, Edge, Pattern, Route, RuleError, Test, reverse

UNBOUND = -1
"""In a row, the value of a name whose ``optional`` group did not match."""

_STEPS_A_WORD, _STEPS = 200, 20_000
_Stretch = Callable[[View, int], range]
"""Some words of the sentence that a word is in."""


class Matcher:
    """Finds a pattern's bindings. ``names`` says which name each place in a row holds.

    Tests on ``deferred`` lexicons are not applied but listed in ``premises``, as (place, lexicon),
    for the caller to decide as those lexicons grow. Nothing matches in a review that has no word
    for one of the ``cues``.
    """

    def __init__(
        self,
        pattern: Pattern,
        predicates: Mapping[str, Predicate] | None = None,
        deferred: Collection[str] = (),
    ) -> None:
        plan = _Plan([], predicates or {}, deferred)
        self._operations = plan.compile(pattern)
        held = {name for name, _ in plan.premises}
        self.names = [name for name in plan.slots if name[0] != "_" or name in held]
        self.premises = [(self.names.index(name), lexicon) for name, lexicon in plan.premises]
        self.cues = plan.cues
        self._kept = [plan.slots.index(name) for name in self.names]
        self._project = len(self.names) < len(plan.slots)
        self._place = pattern[0].place

    def rows(self, view: View) -> list[Row]:
        """Each binding once, in no stated order."""
        view.budget = _STEPS + _STEPS_A_WORD * len(view.head)
        try:
            rows = _run(self._operations, view, [()])
        except OverBudget:
            reason = "the pattern can match in too many ways; tie its words by edges or add tests"
            raise RuleError(self._place, reason) from None
        if rows and self._project:
            return list({tuple([row[slot] for slot in self._kept]) for row in rows})
        return rows


def _run(operations: Sequence[Operation], view: View, rows: list[Row]) -> list[Row]:
    for operation in operations:
        if not (rows := operation(view, rows)):
            break
    return rows


@dataclass
class _Plan:
    slots: list[str]
    predicates: Mapping[str, Predicate]
    deferred: Collection[str]
    unsure: frozenset[str] = frozenset()
    """The names that an ``optional`` group may have left unbound."""

    def __post_init__(self) -> None:
        self.premises: list[tuple[str, str]] = []
        self.cues: list[Test] = []

    def compile(self, clauses: Sequence[Clause]) -> list[Operation]:
        plain = [clause for clause in clauses if clause.kind == "match"]
        edges = [edge for clause in plain for edge in clause.edges]
        tests: dict[str, list[Test]] = {}
        for node in (node for clause in plain for node in clause.nodes):
            tests.setdefault(node.name, [])
            for test in node.tests:
                if test.kind == "lexicon" and test.values[0] in self.deferred:
                    self.premises.append((node.name, test.values[0]))
                else:
                    tests[node.name].append(test)
        self.cues += [test for name in tests for test in tests[name] if is_cue(test)]
        operations = [op for name in tests if name in self.slots for op in self._keep(name, tests)]
        while True:
            closed = [e for e in edges if e.source in self.slots and e.target in self.slots]
            operations += map(self._check, closed)
            edges = [edge for edge in edges if edge not in closed]
            free = [name for name in tests if name not in self.slots]
            if not free:
                break
            ties = [
                edge
                for edge in edges
                if not edge.fields[0] and (edge.source in self.slots or edge.target in self.slots)
            ]
            if not self.slots:
                name, operation = _anchor(tests, edges, plain[0])
            elif ties:
                edge = min(ties, key=lambda edge: self._cost(edge, tests))
                edges.remove(edge)
                name = edge.target if edge.source in self.slots else edge.source
                operation = self._follow(edge, name)
            else:
                name, operation = free[0], _extend(0, _along(_sentence), self._rivals(free[0]))
            self.slots.append(name)
            operations += [operation, *self._keep(name, tests)]
        # An optional name can be tested for absence, so those groups come first.
        for kind in ("optional", "without"):
            operations += [self._group(clause) for clause in clauses if clause.kind == kind]
        return operations

    def _cost(self, edge: Edge, tests: dict[str, list[Test]]) -> tuple[bool, float, bool]:
        """The edge to follow next is a short one that leads to a rare word."""
        forward = edge.source in self.slots
        rarity = min(map(share, tests[edge.target if forward else edge.source]), default=1)
        return edge.kind == "<<", rarity, forward

    def _keep(self, name: str, tests: dict[str, list[Test]]) -> list[Operation]:
        slot = self.slots.index(name)
        ordered = sorted(tests[name], key=lambda test: test.kind == "predicate")
        return [compile_filter(test, slot, self.predicates) for test in ordered]

    def _rivals(self, name: str) -> list[int]:
        """The places whose word the name may not bind."""
        named = [slot for slot, other in enumerate(self.slots) if other[0].isalpha()]
        return named if name[0].isalpha() else []

    def _follow(self, edge: Edge, name: str) -> Operation:
        forward = name == edge.target
        slot = self.slots.index(edge.source if forward else edge.target)
        return _extend(slot, _walk(edge, forward), self._rivals(name))

    def _check(self, edge: Edge) -> Operation:
        source, target = self.slots.index(edge.source), self.slots.index(edge.target)
        if edge.fields[0]:
            same = edge.kind == "="

            def compare(view: View, rows: list[Row]) -> list[Row]:
                left, right = (view.columns[field] for field in edge.fields)
                return [row for row in rows if (left[row[source]] == right[row[target]]) is same]

            return compare
        if not edge.path:
            beside = _beside(edge, True)
            return lambda view, rows: [r for r in rows if r[target] in beside(view, r[source])]
        walk = compile_walk(edge.path)
        return lambda view, rows: [r[:-1] for r in walk(view, rows, source) if r[-1] == r[target]]

    def _group(self, clause: Clause) -> Operation:
        width = len(self.slots)
        named = {node.name for inner in clause.clauses for node in inner.nodes}
        given = [slot for slot, name in enumerate(self.slots) if name in named & self.unsure]
        inner = _Plan(list(self.slots), self.predicates, (), self.unsure)
        operations = inner.compile(clause.clauses)
        padding = (UNBOUND,) * (len(inner.slots) - width)
        optional = clause.kind == "optional"
        if optional:
            self.slots = inner.slots
            self.unsure |= set(inner.slots[width:])

        def group(view: View, rows: list[Row]) -> list[Row]:
            ready = [r for r in rows if all(r[s] != UNBOUND for s in given)] if given else rows
            if found := _run(operations, view, ready):
                matched = {row[:width] for row in found}
                rows = [row for row in rows if row not in matched]
            return found + [row + padding for row in rows] if optional else rows

        return group


def _anchor(
    tests: dict[str, list[Test]], edges: list[Edge], clause: Clause
) -> tuple[str, Operation]:
    """The name that is likely to have the fewest words, and the look-up that finds them."""
    options = [(name, test, False) for name in tests for test in tests[name]]
    for edge in edges:
        if edge.path:
            for name, path in ((edge.source, edge.path), (edge.target, reverse(edge.path))):
                if opening := _opening(path):
                    relations, up = opening
                    implied = Test("equals", "deprel", relations, False, clause.place, "")
                    options.append((name, implied, not up))
    options = [option for option in options if share(option[1]) < 1]
    if not options:
        return next(iter(tests)), lambda view, _: list(zip(range(len(view.head))))
    name, test, at_head = min(options, key=lambda option: (share(option[1]), option[2]))
    if test in tests[name]:
        tests[name].remove(test)
    look_up = compile_lookup(test)

    def heads(view: View, _: list[Row]) -> list[Row]:
        return list(zip(sorted(set(map(view.head.__getitem__, look_up(view))) - {ROOT})))

    return name, heads if at_head else lambda view, _: list(zip(look_up(view)))


def _opening(path: Route) -> tuple[tuple[str, ...], bool] | None:
    """The relations that a path must begin with, if they all lead one way, and whether it is up."""
    start = State([(path,)])
    steps = [step for step, _ in start.steps]
    if start.final or start.jumps or len({step.up for step in steps}) > 1:
        return None
    if any(step.excluded or not step.relations for step in steps):
        return None
    return tuple(sorted({name for step in steps for name in step.relations})), steps[0].up


def _walk(edge: Edge, forward: bool) -> Walk:
    if edge.path:
        return compile_walk(edge.path if forward else reverse(edge.path))
    return _along(_beside(edge, forward))


def _beside(edge: Edge, forward: bool) -> _Stretch:
    def stretch(view: View, word: int) -> range:
        sentence = view.graph.sentence_of[word]
        side = (
            range(word + 1, sentence.stop) if forward else range(word - 1, sentence.start - 1, -1)
        )
        return side[:1] if edge.kind == "<" else side

    return stretch


def _sentence(view: View, word: int) -> range:
    return view.graph.sentence_of[word]


def _along(stretch: _Stretch) -> Walk:
    def walk(view: View, rows: list[Row], slot: int) -> list[Row]:
        longer = []
        for row in rows:
            view.spend(len(words := stretch(view, row[slot])))
            longer += [(*row, word) for word in words]
        return longer

    return walk


def _extend(slot: int, walk: Walk, rivals: list[int]) -> Operation:
    def extend(view: View, rows: list[Row]) -> list[Row]:
        longer = walk(view, rows, slot)
        for rival in rivals if longer else ():
            longer = [row for row in longer if row[rival] != row[-1]]
        return longer

    return extend
