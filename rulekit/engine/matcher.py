"""Patterns, compiled once into a plan: look up the rarest word, then walk edges from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from rulekit.engine.conditions import (
    Operation,
    Predicate,
    Row,
    compile_filter,
    compile_lookup,
    share,
)
from rulekit.engine.paths import Walk, compile_walk
from rulekit.engine.view import OverBudget, RelationSet, View
from rulekit.graph import ROOT
from rulekit.rules.patterns import Clause, Edge, Pattern, RuleError, Step, Test, reverse

UNBOUND = -1
"""In a row, the value of a name whose ``optional`` group did not match."""

_STEPS_A_WORD, _STEPS = 200, 20_000


class Matcher:
    """Finds a pattern's bindings. ``names`` says which name each place in a row holds.

    Tests on ``deferred`` lexicons are not applied but listed in ``premises``, as (place, lexicon),
    for the caller to decide as those lexicons grow.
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

    def __post_init__(self) -> None:
        self.premises: list[tuple[str, str]] = []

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
                name, operation = self._anchor(tests, edges, plain[0])
            elif ties:
                edge = min(ties, key=lambda edge: (edge.kind == "<<", edge.source in self.slots))
                edges.remove(edge)
                name = edge.target if edge.source in self.slots else edge.source
                operation = self._follow(edge, name)
            else:
                name, operation = free[0], _extend(0, _sentence, self._rivals(free[0]))
            self.slots.append(name)
            operations += [operation, *self._keep(name, tests)]
        # An optional name can be tested for absence, so those groups come first.
        for kind in ("optional", "without"):
            operations += [self._group(clause) for clause in clauses if clause.kind == kind]
        return operations

    def _anchor(
        self, tests: dict[str, list[Test]], edges: list[Edge], clause: Clause
    ) -> tuple[str, Operation]:
        options = [(name, test) for name in tests for test in tests[name]]
        for edge in edges:
            if isinstance(step := edge.path, Step) and step.relations and not step.excluded:
                implied = Test("equals", "deprel", tuple(step.relations), False, clause.place, "")
                options.append((edge.source if step.up else edge.target, implied))
        options = [option for option in options if share(option[1]) < 1]
        if not options:
            return next(iter(tests)), lambda view, _: [(word,) for word in range(len(view.head))]
        name, test = min(options, key=lambda option: share(option[1]))
        if test in tests[name]:
            tests[name].remove(test)
        look_up = compile_lookup(test)
        return name, lambda view, _: list(zip(look_up(view)))

    def _keep(self, name: str, tests: dict[str, list[Test]]) -> list[Operation]:
        slot = self.slots.index(name)
        return [compile_filter(test, slot, self.predicates) for test in tests[name]]

    def _rivals(self, name: str) -> list[int]:
        """The places whose word the name may not bind."""
        named = [slot for slot, other in enumerate(self.slots) if other[0].isalpha()]
        return named if name[0].isalpha() else []

    def _follow(self, edge: Edge, name: str) -> Operation:
        forward = name == edge.target
        slot = self.slots.index(edge.source if forward else edge.target)
        path = edge.path if forward or not edge.path else reverse(edge.path)
        if isinstance(path, Step):
            return _extend_one_edge(slot, path, self._rivals(name))
        return _extend(slot, _walk(edge, forward), self._rivals(name))

    def _check(self, edge: Edge) -> Operation:
        source, target = self.slots.index(edge.source), self.slots.index(edge.target)
        if edge.fields[0]:
            same = edge.kind == "="

            def compare(view: View, rows: list[Row]) -> list[Row]:
                left, right = (view.columns[field] for field in edge.fields)
                return [row for row in rows if (left[row[source]] == right[row[target]]) is same]

            return compare
        walk = _walk(edge, True)
        return lambda view, rows: [row for row in rows if row[target] in walk(view, (row[source],))]

    def _group(self, clause: Clause) -> Operation:
        width = len(self.slots)
        named = {node.name for inner in clause.clauses for node in inner.nodes}
        given = [slot for slot, name in enumerate(self.slots) if name in named]
        inner = _Plan(list(self.slots), self.predicates, ())
        operations = inner.compile(clause.clauses)
        padding = (UNBOUND,) * (len(inner.slots) - width)
        optional = clause.kind == "optional"
        if optional:
            self.slots = inner.slots

        def group(view: View, rows: list[Row]) -> list[Row]:
            ready = [r for r in rows if UNBOUND not in r or all(r[s] != UNBOUND for s in given)]
            found = _run(operations, view, ready)
            matched = {row[:width] for row in found}
            rest = [row for row in rows if row not in matched] if matched else rows
            return found + [row + padding for row in rest] if optional else rest

        return group


def _walk(edge: Edge, forward: bool) -> Walk:
    if edge.path:
        return compile_walk(edge.path if forward else reverse(edge.path))

    def by_order(view: View, words: Collection[int]) -> Collection[int]:
        (word,) = words
        sentence = view.graph.sentence_of[word]
        side = (
            range(word + 1, sentence.stop) if forward else range(word - 1, sentence.start - 1, -1)
        )
        return side[:1] if edge.kind == "<" else side

    return by_order


def _sentence(view: View, words: Collection[int]) -> Collection[int]:
    (word,) = words
    return view.graph.sentence_of[word]


def _distinct(rows: list[Row], rivals: list[int]) -> list[Row]:
    for slot in rivals:
        rows = [row for row in rows if row[slot] != row[-1]]
    return rows


def _extend(slot: int, walk: Walk, rivals: list[int]) -> Operation:
    def extend(view: View, rows: list[Row]) -> list[Row]:
        longer = []
        for row in rows:
            if words := walk(view, (row[slot],)):
                view.spend(len(words))
                longer += [(*row, word) for word in words]
        return _distinct(longer, rivals)

    return extend


def _extend_one_edge(slot: int, step: Step, rivals: list[int]) -> Operation:
    """The commonest case of ``_extend``, without a call for each row."""
    relations = RelationSet(step.relations, step.excluded)

    def up(view: View, rows: list[Row]) -> list[Row]:
        head, deprel = view.head, view.deprel
        longer = [
            (*row, head[word])
            for row in rows
            if relations[deprel[word := row[slot]]] and head[word] != ROOT
        ]
        return _distinct(longer, rivals)

    def down(view: View, rows: list[Row]) -> list[Row]:
        children, deprel = view.children, view.deprel
        if len(rows) > 100:
            view.spend(sum(len(children[row[slot]]) for row in rows))
        longer = [(*row, c) for row in rows for c in children[row[slot]] if relations[deprel[c]]]
        return _distinct(longer, rivals)

    return up if step.up else down
