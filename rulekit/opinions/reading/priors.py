"""What the lexicons say of a word beside its aspect, before the grammar acts on it."""

from itertools import chain
from math import inf
from typing import NamedTuple

from rulekit.engine.view import View
from rulekit.graph import Evidence, Graph, Span
from rulekit.lexicon.entries import BUNDLED, USER, Found

USUAL = 2.0
"""The valence of a word that has a sign and no stated strength."""
USUAL_SCORE = 0.46
"""That valence on a record's scale of -1 to 1."""
BY_ASPECT = Evidence("rule", "scope.aspect")


class Prior(NamedTuple):
    """A valence from -4 to 4. ``own`` marks one that comes from the user's entry."""

    valence: float
    evidence: tuple[Evidence, ...] = ()
    own: bool = False


def term_in(view: View, span: Span) -> Found | None:
    """The listed opinion at a span's head, or else its first."""
    listed = view.terms["opinions"]
    for word in (span.head, *range(span.start, span.stop)):
        if word in listed:
            return listed[word]
    return None


def prior_of(view: View, span: Span, aspect: Span | None) -> Prior | None:
    """From the best entry for the word, or from its size and whether more of the aspect is good."""
    term = term_in(view, span)
    best, precedence = None, (-inf, 0)
    for entry in term.entries if term else ():
        specific = bool(entry.aspects)
        if entry.score is None or (entry.rank, 2 * specific) <= precedence:
            continue
        if not (specific and entry.aspects.isdisjoint(aspect_names(view.graph, aspect))):
            evidence = (entry.evidence, BY_ASPECT) if specific else (entry.evidence,)
            best = Prior(entry.score, evidence, entry.rank == USER)
            precedence = entry.rank, 2 * specific
    if aspect and (sized := view.terms["magnitudes"].get(span.head)):
        amounts = map(view.lexicons.get("quantities").entries, aspect_names(view.graph, aspect))
        if amount := next(chain.from_iterable(amounts), None):
            size = sized.entries[0]
            sign, rank = (
                (size.score or 0) * (amount.score or 0),
                max(size.rank, amount.rank, BUNDLED),
            )
            if (rank, 1) > precedence:
                valence = USUAL * ((sign > 0) - (sign < 0))
                return Prior(valence, (size.evidence, amount.evidence), rank == USER)
    return best


def aspect_names(graph: Graph, aspect: Span | None) -> list[str]:
    """The ways to name an aspect, the most telling first: "battery life", "life", "battery"."""
    if aspect is None:
        return []
    terms = graph.term
    endings = [" ".join(terms[first : aspect.stop]) for first in range(aspect.start, aspect.stop)]
    written = graph.text_of(aspect).casefold()
    return [written, *endings, *reversed(terms[aspect.start : aspect.stop])]
