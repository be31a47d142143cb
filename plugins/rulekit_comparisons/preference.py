"""Which side a comparison favours, by the lexicons and the grammar."""

from dataclasses import replace
from typing import NamedTuple

from rulekit.engine.view import View
from rulekit.graph import ROOT, Direction, Evidence, Relation, Span
from rulekit.opinions.priors import BY_ASPECT, Prior, aspect_names, prior_of
from rulekit.opinions.scope import Scope

_SIGNS: dict[Direction | None, int] = {"better": 1, "worse": -1}
_UNASSERTED = Evidence("rule", "scope.unasserted")
_GRAMMAR = ("negators", "degrees", "multiples")


class Reading(NamedTuple):
    """The sign of the compared quality, or 0, and what the grammar does to it.

    A ``firm`` sign is the user's own, or was listed for this very feature. "Twice as" and "half
    as" are ``scaled``, and "no better" is ``level``.
    """

    sign: int
    negated: bool
    lessened: bool
    scaled: bool
    level: bool
    firm: bool
    evidence: tuple[Evidence, ...]

    @property
    def turn(self) -> int:
        """-1 if the subject has less of the quality than the object."""
        return -1 if self.negated != self.lessened else 1


def read(view: View, relation: Relation) -> Reading:
    graph, scope, word = view.graph, Scope(view), relation.word
    inside = range(word.start, word.stop)
    # The head of a tagged phrase may be its degree word, its negator or the verb before it.
    content = [w for w in inside if not any(scope.has(name, w) for name in _GRAMMAR)]
    content = [w for w in content if graph.upos[w] not in ("NUM", "SYM")]
    graded = [w for w in content if graph.upos[w] in ("ADJ", "ADV") and _is_graded(view, w)]
    head = graded[-1] if graded else word.head if word.head in content else (content or inside)[-1]
    negators = {span.head for span in scope.negators(Span(head, head + 1, head))}
    negators |= {w for w in inside if scope.has("negators", w)}
    negators = {w for w in negators if not scope.has("diminishers", w)}
    negated = len(negators) % 2 == 1
    multiple = _multiple(view, range(min(word.start, head - 2), head + 1))
    degrees = [*inside, *scope.modifiers(head, "diminishers")]
    # "Not half as good" is less good, and no double denial.
    lessened = any(scope.has("diminishers", w) for w in degrees) or (multiple < 0 and not negated)
    level = graph.relation(head) != "amod" and any(
        scope.has("levellers", w) and (w in word or graph.head[w] in word) for w in negators
    )
    prior = _prior(view, relation, head, bare=not content or scope.has("amounts", head))
    valence = prior.valence if prior else 0
    firm = bool(prior and (prior.own or _is_specific(prior)))
    grammar = negated, lessened, bool(multiple), level and bool(graph.degree(head))
    return Reading((valence > 0) - (valence < 0), *grammar, firm, prior.evidence if prior else ())


def _is_graded(view: View, word: int) -> bool:
    return bool(view.graph.degree(word)) or word - 1 in view.terms["degrees"]


def _multiple(view: View, words: range) -> float:
    """1 for "twice as", -1 for "half as" or a bare "half", and else 0."""
    listed, degrees = view.terms["multiples"], view.terms["degrees"]
    found = (w for w in words if w in listed and (w == words[-1] or w + 1 in degrees))
    return next((listed[w].entries[0].score or 0 for w in found), 0)


def _prior(view: View, relation: Relation, head: int, bare: bool) -> Prior | None:
    """Whether more of what is compared is good. A ``bare`` word of degree names no quality."""
    graph = view.graph
    above = graph.head[head]
    # What is measured may be the feature, or what follows: "longer to boot".
    around = graph.dependents(head, "xcomp", "ccomp", "advcl")
    around += [w for w in graph.dependents(head, "obl") if w < head] * bare  # "$10 less"
    if above != ROOT:
        around += [*graph.dependents(above, "xcomp", "advcl"), above]
        around += [graph.head[above]] * bare  # "consumes more water"
    nearby = [relation.feature, *(Span(w, w + 1, w) for w in around if w != ROOT)]
    if bare:
        return _spending(view, head) or _amount(view, nearby)
    # Without a parse the head is a guess, so any listed word of the phrase speaks.
    word = relation.word if graph.upos[head] == "_" else Span(head, head + 1, head)
    quality = _quality(view, replace(word, head=word.start), [*nearby, relation.subject])
    return quality if quality and quality.own else _harm(view, head) or quality


def _is_specific(prior: Prior) -> bool:
    return len(prior.evidence) > 1 or BY_ASPECT in prior.evidence


def _quality(view: View, word: Span, nearby: list[Span | None]) -> Prior | None:
    priors = [prior for aspect in nearby if (prior := prior_of(view, word, aspect))]
    return next((p for p in priors if p.own or _is_specific(p)), priors[0] if priors else None)


def _harm(view: View, head: int) -> Prior | None:
    """For "rusts faster" and "likely to leak": it is bad that a bad thing happens readily."""
    graph, readiness = view.graph, view.terms["propensities"].get(head)
    if readiness is None:
        return None
    events = [graph.head[head]] * (graph.relation(head) == "advmod")
    events += [w for w in graph.dependents(head, "xcomp", "obl") if w <= head + 2]
    for event in events:
        if (prior := prior_of(view, Span(event, event + 1, event), None)) and prior.valence < 0:
            entry = readiness.entries[0]
            return Prior(prior.valence * (entry.score or 0), (*prior.evidence, entry.evidence))
    return None


def _spending(view: View, head: int) -> Prior | None:
    """For "uses more memory", which is bad though to have more is good."""
    graph, noun = view.graph, view.graph.head[head]
    if graph.relation(head) != "amod" or graph.relation(noun) != "obj":
        return None
    verb = view.terms["spending_verbs"].get(graph.head[noun])
    return verb and Prior(verb.entries[0].score or 0, (verb.entries[0].evidence, BY_ASPECT))


def _amount(view: View, nearby: list[Span | None]) -> Prior | None:
    """For a bare "more" or "less": whether much of the thing is good."""
    for span in filter(None, nearby):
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
    if reading.level and kind == "non-equative" and not stated:
        return replace(relation, type="equative", direction="equal")
    if kind == "equative":
        if not (reading.negated or reading.scaled):
            return replace(relation, direction="equal")
        kind = "non-equative"
    sign = (_SIGNS.get(stated) or reading.sign) * reading.turn
    direction: Direction = "better" if sign > 0 else "worse" if sign else "different"
    evidence = relation.evidence + (() if stated else reading.evidence)
    return replace(relation, type=kind, direction=direction, evidence=evidence)


def as_asserted(view: View, relation: Relation) -> Relation:
    """A comparison that is only asked about, supposed or hoped for has no winner."""
    head = relation.word.head
    # "Needs more care than" states a fact, though "needs" mostly frames a wish.
    if relation.direction not in _SIGNS or Scope(view).is_claimed(head) or _spending(view, head):
        return relation
    return replace(relation, direction="different", evidence=(_UNASSERTED, *relation.evidence))
