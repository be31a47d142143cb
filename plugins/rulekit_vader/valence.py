"""An opinion's valence: its word's own, then VADER's five heuristics within its clause."""

from dataclasses import replace
from functools import cached_property

from vaderSentiment.vaderSentiment import (
    C_INCR,
    N_SCALAR,
    SentimentIntensityAnalyzer,
    allcap_differential,
    normalize,
)

from rulekit.engine.view import View
from rulekit.graph import ROOT, Evidence, Link, Polarity, Span
from rulekit.opinions.priors import USUAL, Prior, prior_of
from rulekit.opinions.scope import Scope

_STATED: dict[Polarity | None, float] = {"positive": USUAL, "negative": -USUAL}
_BEFORE_BUT, _AFTER_BUT = 0.5, 1.5


def polarity_of(score: float) -> Polarity:
    return "positive" if score > 0 else "negative" if score < 0 else "neutral"


def _cue(name: str) -> tuple[Evidence]:
    return (Evidence("rule", f"scope.{name}"),)


class Reader:
    """Reads the candidates of one graph."""

    def __init__(self, view: View) -> None:
        self._view, self._graph = view, view.graph
        self._scope = Scope(view)

    def read(self, link: Link, stated: Polarity | None = None) -> Link:
        """The link as the lexicons read it, with no polarity if they cannot.

        ``stated`` is the polarity that a rule gives the words, before negation.
        """
        span = link.opinion or link.aspect
        assert span is not None
        scope, head = self._scope, span.head
        entry = self._view.lexicons.get("opinions").removal(self._graph, head)
        if entry and link.opinion and not link.binding:
            return replace(link, polarity=None, evidence=(entry.evidence,), binding=True)
        prior = prior_of(self._view, span, link.aspect) if link.opinion else None
        if stated and (link.binding or not (prior and prior.own)):
            prior = Prior(_STATED.get(stated, 0.0), own=link.binding)
        if prior is None and link.opinion:
            prior = self._inherited(head, link.aspect)
        valence = prior.valence if prior else None
        evidence = prior.evidence if prior else ()
        excess = scope.modifiers(head, "excess") if link.opinion else []
        idiom = self._view.terms["opinions"].get(head)  # "too good" is praise
        if excess := [word for word in excess if not (idiom and word in idiom.span)]:
            valence, evidence = -max(abs(valence or 0), USUAL), evidence + _cue("excess")
        # A scorer's span may hold the negator already.
        negators = scope.negators(idiom.span if idiom else Span(head, head + 1, head))
        if valence and scope.modifiers(head, "lessening_words") and not negators:
            valence, evidence = valence * N_SCALAR, evidence + _cue("less")
        negated = len(negators) % 2 == 1
        if negated and link.opinion and scope.is_wanting(head) and not (prior and prior.own):
            valence, evidence = USUAL, evidence + _cue("excess")
        if valence and link.aspect and link.opinion and scope.is_excepted(link.aspect.head, head):
            valence, evidence = valence * N_SCALAR, evidence + _cue("exception")
        mood = scope.mood(head) if link.opinion else "asserted"
        if mood == "wished":
            valence, evidence = USUAL * N_SCALAR, evidence + _cue("wish")
        elif mood == "unasserted":
            valence, evidence = None, _cue("unasserted")
        elif valence is not None:
            valence = self._emphasised(valence, head)
            if negated:
                valence, evidence = (valence or 1) * N_SCALAR, evidence + _cue("negation")
        start = span.start - (span.start - 1 in excess)
        start = min((negator.start for negator in negators if negator.stop == start), default=start)
        polarity = None if valence is None else polarity_of(valence)
        return Link(
            link.aspect,
            link.opinion and replace(link.opinion, start=start),
            evidence,
            "conflict" if stated == "conflict" else polarity,
            normalize(valence or 0),
            negated and link.opinion is not None,
            binding=bool(prior and prior.own and polarity),
        )

    def _inherited(self, word: int, aspect: Span | None) -> Prior | None:
        """Words joined by "and" share their polarity, and "but" reverses it."""
        graph = self._graph
        first = graph.head[word] if graph.relation(word) == "conj" else word
        if first == ROOT:
            return None
        for other in sorted((first, *graph.dependents(first, "conj")), key=lambda w: abs(w - word)):
            span = Span(other, other + 1, other)
            prior = prior_of(self._view, span, aspect)
            later = max(other, word)
            if prior and prior.valence and not graph.dependents(later, "nsubj"):
                flips = len(self._scope.negators(span)) + len(
                    self._scope.modifiers(later, "contrasts")
                )
                return Prior(0.7 * prior.valence * (-1) ** flips, prior.evidence + _cue("conjunct"))
        return None

    def _emphasised(self, valence: float, head: int) -> float:
        """Degree words, capitals, exclamation marks and "but" change the strength, not the sign."""
        graph, terms = self._graph, self._view.terms
        if not valence:
            return valence
        sentence = graph.sentence_of[head]
        degrees = self._scope.modifiers(head, "intensifiers")
        strength = abs(valence) + sum(
            terms["intensifiers"][w].entries[0].score or 0 for w in degrees
        )
        if graph.form[head].isupper() and self._mixed_case:
            strength += C_INCR
        strength += SentimentIntensityAnalyzer._amplify_ep(graph.form[sentence[-1]])
        turns = [w for w in sentence if w in terms["contrasts"] and graph.relation(w) == "cc"]
        if turns:
            strength *= _BEFORE_BUT if head < turns[0] else _AFTER_BUT
        return max(strength, 0.3) * (1 if valence > 0 else -1)

    @cached_property
    def _mixed_case(self) -> bool:
        return bool(allcap_differential([form for form in self._graph.form if form.isalpha()]))
