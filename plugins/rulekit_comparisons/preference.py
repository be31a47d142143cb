"""Which side a comparison favours, by the lexicons and the grammar."""

from dataclasses import replace
from typing import NamedTuple

from rulekit.api.layers import SCOPE
from rulekit.api.opinions import Negation, modifiers
from rulekit.api.rules import View
from rulekit.graph import Direction, Evidence, Relation, Span
from rulekit_comparisons.signs import is_specific, sign_of, spending

_SIGNS: dict[Direction | None, int] = {"better": 1, "worse": -1}
NOT_CLAIMED = (SCOPE["unasserted"], SCOPE["wished"])
"""The marks that leave a comparison without a winner. A modal alone does not."""
_UNASSERTED = Evidence("rule", "scope.unasserted")
_GRAMMAR = ("negators", "comparing_degree_words", "multiplier_words")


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
    graph, terms, word = view.graph, view.terms, relation.word
    inside = range(word.start, word.stop)
    # The head of a tagged phrase may be its degree word, its negator or the verb before it.
    content = [w for w in inside if not any(w in terms[name] for name in _GRAMMAR)]
    content = [w for w in content if graph.upos[w] not in ("NUM", "SYM")]
    graded = [w for w in content if graph.upos[w] in ("ADJ", "ADV") and _is_graded(view, w)]
    head = graded[-1] if graded else word.head if word.head in content else (content or inside)[-1]
    negators = {span.head for span in Negation(view).negators(Span(head, head + 1, head))}
    if head in terms["amount_words"] and graph.relation(head) in ("obj", "obl"):
        verb = graph.head[head]  # as in "does not weigh as much"
        negators |= {span.head for span in Negation(view).negators(Span(verb, verb + 1, verb))}
    negators |= {w for w in inside if w in terms["negators"]}
    negators = {w for w in negators if w not in terms["lessening_words"]}
    negated = len(negators) % 2 == 1
    multiple = _multiple(view, range(min(word.start, head - 2), head + 1))
    degrees = [*inside, *modifiers(view, head, "lessening_words")]
    # "Not half as good" is less good, and no double denial.
    lessened = any(w in terms["lessening_words"] for w in degrees) or (multiple < 0 and not negated)
    level = graph.relation(head) != "amod" and any(
        w in terms["tie_negators"] and (w in word or graph.head[w] in word) for w in negators
    )
    prior = sign_of(view, relation, head, bare=not content or head in terms["amount_words"])
    valence = prior.valence if prior else 0
    firm = bool(prior and (prior.own or is_specific(prior)))
    grammar = negated, lessened, bool(multiple), level and bool(graph.degree(head))
    return Reading((valence > 0) - (valence < 0), *grammar, firm, prior.evidence if prior else ())


def _is_graded(view: View, word: int) -> bool:
    return bool(view.graph.degree(word)) or word - 1 in view.terms["comparing_degree_words"]


def _multiple(view: View, words: range) -> float:
    """1 for "twice as", -1 for "half as" or a bare "half", and else 0."""
    listed, degrees = view.terms["multiplier_words"], view.terms["comparing_degree_words"]
    found = (w for w in words if w in listed and (w == words[-1] or w + 1 in degrees))
    return next((listed[w].entries[0].score or 0 for w in found), 0)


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
    claimed = not any(head in view.covered[layer] for layer in NOT_CLAIMED)
    if relation.direction not in _SIGNS or claimed or spending(view, head):
        return relation
    return replace(relation, direction="different", evidence=(_UNASSERTED, *relation.evidence))
