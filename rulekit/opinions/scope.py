"""The stage that runs the scope rules, which mark words as wished, unasserted and so on."""

from collections.abc import Iterator, Sequence

from rulekit.engine.propagation import Match
from rulekit.graph import Authority, Evidence, Graph, Mark
from rulekit.opinions.layers import SCOPE
from rulekit.opinions.matching import MatchingStage
from rulekit.opinions.reading.negation import is_presupposed

_HELD = ("amod", "advmod", "compound", "obj", "xcomp", "ccomp", "obl")


class ScopeStage(MatchingStage):
    """It runs under every preset, and before the other rules, so that they can test its marks."""

    name = "scope"
    provides = frozenset(SCOPE.values())
    runs_scope_rules = True

    def run(self, graphs: Sequence[Graph]) -> None:
        for view, matches in self.matched(graphs):
            graph = view.graph
            graph.marks |= {layer: [] for layer in self.provides}
            for mark in dict.fromkeys(mark for match in matches for mark in marks_of(graph, match)):
                graph.marks[SCOPE[mark.name]].append(mark)


def marks_of(graph: Graph, match: Match) -> Iterator[Mark]:
    """The marks that one match of a scope rule makes."""
    rule = match.compiled.rule
    assert rule.mark
    word, aspect = match.word(rule.mark.word), match.word(rule.mark.aspect)
    if word is None or (rule.mark.aspect and aspect is None):
        return
    maker = Evidence("rule", rule.family), Authority.USER_RULE if rule.own else Authority.BUNDLED
    for marked in _clause(graph, word) if rule.mark.whole_clause else [word]:
        yield Mark(rule.mark.name, marked, aspect, match.word(rule.mark.cue), *maker)


def _clause(graph: Graph, head: int) -> list[int]:
    """A predicate with its modifiers, its complements, and the conjuncts that share its subject."""
    words = [head]
    for word in words:  # grows while it is walked
        joined = [w for w in graph.dependents(word, "conj") if not graph.dependents(w, "nsubj")]
        # Each word has one head, so a tree that loops can only come back to the first.
        words += [w for w in (*graph.dependents(word, *_HELD), *joined) if w != head]
    return [word for word in words if not is_presupposed(graph, word)]
