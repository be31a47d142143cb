"""Why a pattern did not match: the clause that failed, and what was found there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rulekit.engine.conditions import Predicate
from rulekit.engine.matcher import UNBOUND, Matcher
from rulekit.engine.propagation import Term
from rulekit.engine.view import View
from rulekit.graph import ROOT
from rulekit.rules.patterns import Clause, Edge, Jump, Pattern, Route, Step, Test, reverse

Binding = dict[str, int]
_Reasons = Iterator[tuple[str, Binding]]
_SHOWN = 4


@dataclass(frozen=True)
class Miss:
    """The first clause that leaves no binding, and what stands in its way.

    ``bindings`` has the words that each of the ``reasons`` speaks of.
    """

    clause: Clause
    reasons: list[str]
    bindings: list[Binding] = field(default_factory=list)


class Diagnosis:
    """Tries a pattern a clause at a time. ``learned`` is what propagation added in this review."""

    def __init__(self, view: View, predicates: Mapping[str, Predicate], learned: set[Term]) -> None:
        self._view, self._predicates, self._learned = view, predicates, learned
        self._graph = view.graph

    def bindings(self, clauses: Sequence[Clause]) -> list[Binding]:
        view = self._view
        matcher = Matcher(tuple(clauses), self._predicates, {name for name, _ in self._learned})
        return [
            {name: word for name, word in zip(matcher.names, row, strict=True) if word != UNBOUND}
            for row in sorted(matcher.rows(view))
            if all(
                row[slot] in view.terms[name] or (name, view.graph.term[row[slot]]) in self._learned
                for slot, name in matcher.premises
            )
        ]

    def miss(self, pattern: Pattern) -> Miss | None:
        """None if the pattern matches."""
        clauses = sorted(map(_named, pattern), key=_turn)
        for count, clause in enumerate(clauses):
            if not self.bindings(clauses[: count + 1]):
                why = self._present if clause.kind == "without" else self._absent
                reasons = dict(why(clauses[:count], clause))
                return Miss(clause, list(reasons)[:_SHOWN], list(reasons.values())[:_SHOWN])
        return None

    def show(self, binding: Binding, *only: str) -> str:
        names = only or sorted(binding)
        form = self._graph.form
        return ", ".join(f"{n if n[0].isalpha() else []}={form[binding[n]]}" for n in names)

    def _present(self, before: list[Clause], clause: Clause) -> _Reasons:
        for binding in self.bindings([*before, *clause.clauses]) or [{}]:
            yield f"it is there: {self.show(binding)}".removesuffix(": "), binding

    def _absent(self, before: list[Clause], clause: Clause) -> _Reasons:
        """Walk the clause from a word that is known, and stop at the first edge that fails."""
        known = {name for earlier in before for name in earlier.names()}
        start = min(clause.nodes, key=lambda node: (node.name not in known, not node.tests))
        names, edges = {start.name}, list[Edge]()
        if not self.bindings([*before, _part(clause, names, edges)]):
            near = list(self._near_misses(before, clause))
            near = near or list(self._near_misses(before, _part(clause, names, edges)))
            tests = ", ".join(test.text for test in start.tests)
            yield from near or [(f"no word here passes [{tests}]", {})]
            return
        while rest := [edge for edge in clause.edges if edge not in edges]:
            edge = next(e for e in rest if names & {e.source, e.target})
            ends = {edge.source, edge.target}
            if not self.bindings([*before, _part(clause, names | ends, [*edges, edge])]):
                held = [*before, _part(clause, names, edges)]
                end = next(iter(ends - names), edge.target)
                yield from self._broken(held, _part(clause, ends, [edge]), end, end in known)
                return
            names, edges = names | ends, [*edges, edge]

    def _broken(self, held: list[Clause], link: Clause, end: str, is_bound: bool) -> _Reasons:
        """Why the one edge of a ``link`` does not lead to its ``end``."""
        (edge,) = link.edges
        far = _part(link, {end}, [])
        pairs = self.bindings([*held, far]) if is_bound or _tested(far) or edge.fields[0] else []
        near = list(self._near_misses(held, link, end))
        if pairs and (is_bound or edge.kind not in ("path", "<") or not near):
            pairs.sort(key=lambda binding: abs(binding[edge.source] - binding[edge.target]))
            for binding in pairs if is_bound or not edge.path else pairs[:2]:
                yield self._between(edge, binding), binding
            if is_bound or not edge.path:
                return
        if near:
            yield from near
            return
        start = edge.source if end == edge.target else edge.target
        for binding in self.bindings(held):
            yield f"{self.show(binding, start)} {self._dead_end(edge, start, binding)}", binding

    def _near_misses(self, before: list[Clause], clause: Clause, only: str = "") -> _Reasons:
        """The bindings that fail one test and no more."""
        for at, node in enumerate(clause.nodes):
            for test in node.tests if only in ("", node.name) else ():
                eased = replace(node, tests=tuple(t for t in node.tests if t is not test))
                nodes = (*clause.nodes[:at], eased, *clause.nodes[at + 1 :])
                # Dropping the only test of a word that stands alone shows every word.
                if not (clause.edges or eased.tests or any(node.name in c.names() for c in before)):
                    continue
                for binding in self.bindings([*before, replace(clause, nodes=nodes)]):
                    what = self._describe(binding[node.name], test)
                    yield f"{self.show(binding)}: {what}, which fails {test.text}", binding

    def _describe(self, word: int, test: Test) -> str:
        graph = self._graph
        if test.kind == "score":
            layer = graph.scores.get(test.subject)
            value = f"{layer.values[word]:.2f}" if layer else "nothing"
        elif test.kind in ("span", "phrase", "predicate"):
            return f"found '{graph.form[word]}'"
        else:
            value = self._view.columns[test.subject][word] or "nothing"
        return f"'{graph.form[word]}' has {test.subject}={value}"

    def _between(self, edge: Edge, binding: Binding) -> str:
        """How two words stand to each other, where that is not as the edge asks."""
        source, target = binding[edge.source], binding[edge.target]
        one, other = self.show(binding, edge.source), self.show(binding, edge.target)
        if edge.fields[0]:
            first, second = (
                f"{name}={self._view.columns[name][word] or 'nothing'}"
                for name, word in zip(edge.fields, (source, target), strict=True)
            )
            verdict = "differ" if edge.kind == "=" else "are the same"
            return f"{one} has {first} and {other} has {second}, which {verdict}"
        if self._graph.sentence_of[source] != self._graph.sentence_of[target]:
            return f"{one} and {other} are in different sentences"
        if edge.path:
            actual = self._path(source, target)
            return f"{one} reaches {other} by -[{actual}]->, not by -[{_written(edge.path)}]->"
        if source >= target:
            return f"{one} stands after {other}, not before it"
        return f"{one} is not directly before {other}: {target - source - 1} word(s) stand between"

    def _path(self, source: int, target: int) -> str:
        graph = self._graph
        up, down = (graph.ancestors(word, len(graph)) for word in (source, target))
        steps = [f"<{graph.deprel[word]}" for word in up if word not in down]
        return " ".join([*steps, *(graph.deprel[word] for word in down[::-1] if word not in up)])

    def _dead_end(self, edge: Edge, start: str, binding: Binding) -> str:
        """What there is around a word from which an edge leads nowhere."""
        graph, word, forward = self._graph, binding[start], start == edge.source
        if not edge.path:
            side = "beside" if edge.fields[0] else "after" if forward else "before"
            return f"has no such word {side} it"
        route = edge.path if forward else reverse(edge.path)
        if isinstance(route, Jump):
            return f"has no word that -[{_written(route)}]-> leads to"
        edges = [
            f"-[{graph.deprel[c]}]-> {graph.form[c]} ({graph.upos[c]})"
            for c in graph.children[word]
        ]
        if (head := graph.head[word]) != ROOT:
            edges.insert(0, f"<-[{graph.deprel[word]}]- {graph.form[head]} ({graph.upos[head]})")
        found = f"has only these edges: {', '.join(edges)}" if edges else "has no edges"
        return f"{found}; it lacks -[{_written(route)}]->"


def _turn(clause: Clause) -> tuple[int, bool]:
    """A clause that only orders or compares words is tried once the others have found them."""
    finds = _tested(clause) or any(edge.path for edge in clause.edges)
    return ("match", "optional", "without").index(clause.kind), clause.kind == "match" and not finds


def _tested(clause: Clause) -> bool:
    return any(node.tests for node in clause.nodes)


def _part(clause: Clause, names: set[str], edges: list[Edge]) -> Clause:
    nodes = tuple(node for node in clause.nodes if node.name in names)
    return replace(clause, nodes=nodes, edges=tuple(edges))


def _written(route: Route, outer: bool = True) -> str:
    """A path as a pattern gives it."""
    if isinstance(route, Jump):
        return "<" * route.up + route.kind
    if isinstance(route, Step):
        names = sorted(route.relations) or ["any"]
        if route.excluded:
            return f"{'<' * route.up}^{'|'.join(names)}"
        return "|".join("<" * route.up + name for name in names)
    parts = [_written(part, outer=False) for part in route.parts]
    if route.kind == "row":
        return " ".join(parts) if outer else f"({' '.join(parts)})"
    return "|".join(parts) if route.kind == "choice" else parts[0] + route.kind


def _named(clause: Clause) -> Clause:
    """The clause with its unnamed words made visible in bindings."""

    def name(old: str) -> str:
        return f"*{old[1:]}" if old[0] == "_" else old

    nodes = tuple(replace(node, name=name(node.name)) for node in clause.nodes)
    edges = tuple(replace(e, source=name(e.source), target=name(e.target)) for e in clause.edges)
    return replace(clause, nodes=nodes, edges=edges, clauses=tuple(map(_named, clause.clauses)))
