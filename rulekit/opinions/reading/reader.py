"""Reading an opinion: its word's valence, then the marks on it, negation and emphasis."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rulekit.engine.view import View
from rulekit.graph import ROOT, Authority, Evidence, Link, Mark, MarkName, Polarity, Reading, Span
from rulekit.opinions.layers import SCOPE, STRENGTH_ADDED, STRENGTH_FACTOR
from rulekit.opinions.reading.negation import Negation, modifiers
from rulekit.opinions.reading.priors import USUAL, Prior, prior_of, term_in

REVERSED = -0.74
"""What negation multiplies a valence by: "not good" is weaker than "bad". It is VADER's figure."""
NEGATION, CONJUNCT = Evidence("rule", "scope.negation"), Evidence("rule", "scope.conjunct")
LAYERS = frozenset({*SCOPE.values(), STRENGTH_ADDED, STRENGTH_FACTOR})
"""The layers that a reader uses if they are there."""


class Effect(NamedTuple):
    """What a mark makes of a valence, given whether the word is negated; ``None`` if nothing.

    Negation acts on the result, unless it is ``final``.
    """

    act: Callable[[float, bool], float | None]
    final: bool = False


_FALLS_SHORT = Effect(lambda *_: USUAL * REVERSED, final=True)
EFFECTS: dict[MarkName, Effect] = {
    "excessive": Effect(lambda valence, _: -max(abs(valence), USUAL)),
    # "No less useful" has its negator, and needs no second turn.
    "lessened": Effect(lambda valence, negated: None if negated else valence * REVERSED or None),
    "excepted": Effect(lambda valence, _: valence * REVERSED or None),
    "insufficient": _FALLS_SHORT,
    "suggested": _FALLS_SHORT,
    "wished": _FALLS_SHORT,
}
"""The marks act in this order. ``unasserted`` leaves no valence, unless the word is wished too."""
WISHES = ("wished", "suggested")

_STATED: dict[Polarity, float] = {"positive": USUAL, "negative": -USUAL}
_INHERITED = 0.7
_WEAKEST = 0.3
_ALPHA = 15


def polarity_of(score: float) -> Polarity:
    return "positive" if score > 0 else "negative" if score < 0 else "neutral"


def score_of(valence: float) -> float:
    """A valence on a record's scale of -1 to 1, as VADER scales it."""
    return valence / math.sqrt(valence * valence + _ALPHA)


def valence_of(score: float) -> float:
    """The inverse of ``score_of``."""
    return score * math.sqrt(_ALPHA / max(1 - score * score, 0.05))


class Reader:
    """Reads the opinions of one graph. ``own_entries`` says whether the user has a lexicon."""

    def __init__(self, view: View, own_entries: bool) -> None:
        self._view, self._graph = view, view.graph
        self._negation, self._own_entries = Negation(view), own_entries
        self._opinions = view.lexicons.get("opinions")
        self._added, self._factor = map(view.graph.scores.get, (STRENGTH_ADDED, STRENGTH_FACTOR))
        self._marks: dict[int, list[Mark]] = {}
        for layer in SCOPE.values():
            for mark in view.graph.marks.get(layer, ()):
                self._marks.setdefault(mark.opinion, []).append(mark)

    def read(self, link: Link, stated: Polarity | None = None) -> Reading:
        """``stated`` is the polarity that a rule gives the link's words, before negation."""
        span = link.opinion or link.aspect
        assert span is not None
        may_be_struck = self._own_entries and link.opinion and not link.binding
        if may_be_struck and (removal := self._opinions.removal(self._graph, span.head)):
            return Reading("struck", link.opinion, (removal.evidence,), Authority.USER_ENTRY)
        prior, authority = self._prior(link, stated)
        if stated and prior and link.kind == "request":
            # "Please don't" and "I hope you add" ask as much as "add" does.
            score = score_of(prior.valence)
            return Reading("read", link.opinion, prior.evidence, authority, stated, score)
        listed = span if stated and link.opinion else self._bearer(span)
        # A scorer's span may hold the negator already, so it is sought from the word itself.
        negators = self._negation.negators(listed)
        marks = self._marks_on(listed, link.aspect) if link.opinion else {}
        if authority and "insufficient" in marks and not marks["insufficient"].authority:
            # It takes any quality for a good one, and the user knows better.
            del marks["insufficient"]
        opinion = link.opinion
        if opinion and (marks or negators):
            opinion = _widened(opinion, marks, negators)
        negated = len(negators) % 2 == 1
        if "unasserted" in marks and marks.keys().isdisjoint(WISHES):
            mark = marks["unasserted"]
            authority = max(authority, mark.authority)
            return Reading(
                "unasserted", opinion, (mark.evidence,), authority, None, 0, negated, (mark,)
            )
        valence, acted, final = prior.valence if prior else 0.0, [], False
        for name, effect in EFFECTS.items() if marks else ():
            if name in marks and (changed := effect.act(valence, negated)) is not None:
                valence, final = changed, final or effect.final
                acted.append(marks[name])
        if not (prior or acted):
            return Reading("unknown", opinion, negated=negated)
        evidence = prior.evidence if prior else ()
        for mark in acted:
            evidence, authority = (*evidence, mark.evidence), max(authority, mark.authority)
        if not final:
            valence = self._emphasised(valence, listed.head)
            if negated:
                valence, evidence = (valence or 1) * REVERSED, (*evidence, NEGATION)
        return Reading(
            "read",
            opinion,
            evidence,
            authority,
            "conflict" if stated == "conflict" else polarity_of(valence),
            score_of(valence),
            negated and link.opinion is not None,
            tuple(acted),
        )

    def _prior(self, link: Link, stated: Polarity | None) -> tuple[Prior | None, Authority]:
        """By the user's rule, the user's entry, a bundled rule, a lexicon, or else a conjunct."""
        prior = prior_of(self._view, link.opinion, link.aspect) if link.opinion else None
        by_entry = bool(prior and prior.own)
        if stated and (link.authority == Authority.USER_RULE or not by_entry):
            return Prior(_STATED.get(stated, 0.0)), link.authority
        if prior is None and link.opinion:
            prior = self._inherited(link.opinion.head, link.aspect)
        return prior, Authority.USER_ENTRY if by_entry else Authority.BUNDLED

    def _bearer(self, span: Span) -> Span:
        """The phrase whose head the grammar acts on: "working" in "stopped working"."""
        term = term_in(self._view, span)
        return term.span if term else Span(span.head, span.head + 1, span.head)

    def _marks_on(self, listed: Span, aspect: Span | None) -> dict[MarkName, Mark]:
        """A cue within a listed phrase marks nothing: "too good" is praise."""
        if listed.head not in self._marks:
            return {}
        marks = (
            mark
            for mark in self._marks[listed.head]
            if mark.aspect is None or (aspect and mark.aspect == aspect.head)
            if mark.cue is None or mark.cue not in listed
        )
        return {mark.name: mark for mark in sorted(marks, key=lambda m: (m.authority, m.cue or 0))}

    def _inherited(self, word: int, aspect: Span | None) -> Prior | None:
        """Words joined by "and" share their polarity, and "but" reverses it."""
        graph = self._graph
        first = graph.head[word] if graph.relation(word) == "conj" else word
        if first == ROOT or not (joined := graph.dependents(first, "conj")):
            return None
        for other in sorted((first, *joined), key=lambda w: abs(w - word)):
            span = Span(other, other + 1, other)
            prior = prior_of(self._view, span, aspect)
            later = max(other, word)
            if prior and prior.valence and not graph.dependents(later, "nsubj"):
                turns = [*self._negation.negators(span), *modifiers(self._view, later, "contrasts")]
                valence = _INHERITED * prior.valence * (-1) ** len(turns)
                return Prior(valence, (*prior.evidence, CONJUNCT))
        return None

    def _emphasised(self, valence: float, word: int) -> float:
        """Emphasis changes the strength, and never the sign."""
        strength = abs(valence) + (self._added.values[word] if self._added else 0)
        strength *= self._factor.values[word] if self._factor else 1
        return math.copysign(max(strength, _WEAKEST), valence) if valence else 0.0


def _widened(opinion: Span, marks: dict[MarkName, Mark], negators: list[Span]) -> Span:
    """The phrase with the cue and the negator that stand just before it: "not too loud"."""
    start = opinion.start - any(mark.cue == opinion.start - 1 for mark in marks.values())
    start = min((negator.start for negator in negators if negator.stop == start), default=start)
    return opinion if start == opinion.start else replace(opinion, start=start)
