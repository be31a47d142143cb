"""Which side a comparison favours, by the lexicons and the grammar."""

from dataclasses import replace
from typing import NamedTuple

from rulekit.engine.view import View
from rulekit.graph import Direction, Evidence, Relation, Span
from rulekit.opinions.priors import BY_ASPECT, Prior, aspect_names, prior_of
from rulekit.opinions.scope import Scope

_SIGNS: dict[Direction | None, int] = {"better": 1, "worse": -1}


class Reading(NamedTuple):
    """The sign of the compared quality, or 0, and what the grammar does to it.

    A ``firm`` sign is the user's own, or was listed for this very feature.
    """

    sign: int
    negated: bool
    lessened: bool
    firm: bool
    evidence: tuple[Evidence, ...]

    @property
    def turn(self) -> int:
        """-1 if the subject has less of the quality than the object."""
        return -1 if self.negated != self.lessened else 1


def read(view: View, relation: Relation) -> Reading:
    graph, scope, word = view.graph, Scope(view), relation.word
    inside = range(word.start, word.stop)
    # The head of a tagged phrase may be its degree word or its negator.
    content = [w for w in inside if not (scope.has("negators", w) or scope.has("degrees", w))]
    head = word.head if word.head in content or not content else content[-1]
    listed = view.terms["negators"]
    negators = {span.head for span in scope.negators(Span(head, head + 1, head))}
    negators |= {w for w in inside if w in listed}
    negators = {w for w in negators if not scope.has("diminishers", w)}
    degrees = [*inside, *scope.modifiers(head, "diminishers")]
    lessened = any(scope.has("diminishers", w) for w in degrees)
    # What is measured may be the feature, or what follows: "longer to boot".
    around = [*graph.dependents(head, "xcomp", "ccomp", "advcl"), graph.head[head]]
    if graph.head[head] >= 0:
        around[-1:-1] = graph.dependents(graph.head[head], "xcomp", "advcl")
        around += [graph.head[graph.head[head]]] * (not content)  # "consumes more water"
    nearby = [relation.feature, *(Span(w, w + 1, w) for w in around if w >= 0), relation.subject]
    prior = (
        _amount(view, nearby) if not content else _quality(view, Span(head, head + 1, head), nearby)
    )
    valence = prior.valence if prior else 0
    evidence = prior.evidence if prior else ()
    firm = bool(prior and (prior.own or _is_specific(prior)))
    return Reading((valence > 0) - (valence < 0), len(negators) % 2 == 1, lessened, firm, evidence)


def _is_specific(prior: Prior) -> bool:
    return len(prior.evidence) > 1 or BY_ASPECT in prior.evidence


def _quality(view: View, word: Span, nearby: list[Span | None]) -> Prior | None:
    priors = [prior for aspect in nearby if (prior := prior_of(view, word, aspect))]
    return next((p for p in priors if p.own or _is_specific(p)), priors[0] if priors else None)


def _amount(view: View, nearby: list[Span | None]) -> Prior | None:
    """For a bare "more" or "less": whether much of the thing is good."""
    for span in filter(None, nearby[:-1]):
        for lexicon in map(view.lexicons.get, ("quantities", "opinions")):
            for name in aspect_names(view.graph, span):
                if entry := next((e for e in lexicon.entries(name) if e.score), None):
                    return Prior(entry.score or 0, (entry.evidence, BY_ASPECT))
    return None


def directed(relation: Relation, reading: Reading) -> Relation:
    """The relation with its direction: the one that its rule states, or else the lexicons'."""
    stated, kind = relation.direction, relation.type
    if stated in ("equal", "different"):
        alike = (stated == "equal") != reading.negated
        if alike:
            return replace(relation, type="equative", direction="equal")
        return replace(relation, type="non-equative", direction="different")
    if kind == "equative":
        if not reading.negated:
            return replace(relation, direction="equal")
        kind = "non-equative"
    sign = (_SIGNS.get(stated) or reading.sign) * reading.turn
    direction: Direction = "better" if sign > 0 else "worse" if sign else "different"
    evidence = relation.evidence + (() if stated else reading.evidence)
    return replace(relation, type=kind, direction=direction, evidence=evidence)
