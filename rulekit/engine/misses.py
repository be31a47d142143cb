"""Why a pattern did not match: the clause that failed, and what was found there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rulekit.engine.conditions import Predicate
from rulekit.engine.matcher import UNBOUND, Matcher
from rulekit.engine.propagation import Term
from rulekit.engine.view import View
from rulekit.graph import ROOT
from rulekit.rules.patterns import Clause, Pattern, Test

Binding = dict[str, int]
_SHOWN = 4


@dataclass(frozen=True)
class Miss:
    """The first clause that leaves no binding, and what stands in its way."""

    clause: Clause
    reasons: list[str]


class Diagnosis:
    """Tries a pattern a clause at a time. ``learned`` is what propagation added in this review."""

    def __init__(self, view: View, predicates: Mapping[str, Predicate], learned: set[Term]) -> None:
        self._view, self._predicates, self._learned = view, predicates, learned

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
        order = {"match": 0, "optional": 1, "without": 2}
        clauses = sorted(pattern, key=lambda clause: order[clause.kind])
        for count, clause in enumerate(clauses):
            if not self.bindings(clauses[: count + 1]):
                before = clauses[:count]
                why = self._present if clause.kind == "without" else self._absent
                return Miss(clause, list(dict.fromkeys(why(before, clause)))[:_SHOWN])
        return None

    def show(self, binding: Binding) -> str:
        form = self._view.graph.form
        return ", ".join(
            f"{n if n[0].isalpha() else []}={form[w]}" for n, w in sorted(binding.items())
        )

    def _present(self, before: list[Clause], clause: Clause) -> Iterator[str]:
        for binding in self.bindings([*before, *map(_named, clause.clauses)]):
            yield f"it is there: {self.show(binding)}"
        yield from () if self.bindings([*before, *clause.clauses]) else ["it is there"]

    def _absent(self, before: list[Clause], clause: Clause) -> Iterator[str]:
        clause = _named(clause)
        found = False
        for at, node in enumerate(clause.nodes):
            for test in node.tests:
                eased = replace(node, tests=tuple(t for t in node.tests if t is not test))
                nodes = (*clause.nodes[:at], eased, *clause.nodes[at + 1 :])
                # Dropping the only test of a word that stands alone shows every word.
                if not (before or clause.edges or eased.tests):
                    continue
                for binding in self.bindings([*before, replace(clause, nodes=nodes)]):
                    found, word = True, binding[node.name]
                    what = self._describe(word, test)
                    yield f"{self.show(binding)}: {what}, which fails {test.text}"
        if found:
            return
        for edge in clause.edges:
            for name in (edge.source, edge.target):
                alone = replace(
                    clause, nodes=tuple(n for n in clause.nodes if n.name == name), edges=()
                )
                if alone.nodes[0].tests or any(name in earlier.names() for earlier in before):
                    for word in sorted({b[name] for b in self.bindings([*before, alone])}):
                        found = True
                        yield f"{self.show({name: word})} {self._surroundings(word)}"
                    if found:
                        return
        yield "no word here passes its tests"

    def _describe(self, word: int, test: Test) -> str:
        graph = self._view.graph
        if test.kind == "score":
            layer = graph.scores.get(test.subject)
            value = f"{layer.values[word]:.2f}" if layer else "nothing"
        elif test.kind in ("span", "phrase", "predicate"):
            return f"found '{graph.form[word]}'"
        else:
            value = self._view.columns[test.subject][word] or "nothing"
        return f"'{graph.form[word]}' has {test.subject}={value}"

    def _surroundings(self, word: int) -> str:
        graph = self._view.graph
        edges = [
            f"-[{graph.deprel[c]}]-> {graph.form[c]} ({graph.upos[c]})"
            for c in graph.children[word]
        ]
        if (head := graph.head[word]) != ROOT:
            edges.insert(0, f"<-[{graph.deprel[word]}]- {graph.form[head]} ({graph.upos[head]})")
        return f"has only these edges: {', '.join(edges)}" if edges else "has no edges"


def _named(clause: Clause) -> Clause:
    """The clause with its unnamed words made visible in bindings."""

    def name(old: str) -> str:
        return f"*{old[1:]}" if old[0] == "_" else old

    nodes = tuple(replace(node, name=name(node.name)) for node in clause.nodes)
    edges = tuple(replace(e, source=name(e.source), target=name(e.target)) for e in clause.edges)
    return replace(clause, nodes=nodes, edges=edges)
