"""What the lexicons say of a word beside its aspect, before the grammar acts on it."""

from typing import NamedTuple

from rulekit.engine.view import View
from rulekit.graph import Evidence, Graph, Span
from rulekit.lexicon.entries import BUNDLED, USER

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


def prior_of(view: View, span: Span, aspect: Span | None) -> Prior | None:
    """From the best entry for the word, or from its size and whether more of the aspect is good."""
    terms = view.terms
    words = [span.head, *range(span.start, span.stop)]
    entries = next((terms["opinions"][w].entries for w in words if w in terms["opinions"]), [])
    names = aspect_names(view.graph, aspect)
    options = [
        (
            (entry.rank, 2 * bool(entry.aspects)),
            Prior(
                entry.score,
                (entry.evidence, *[BY_ASPECT] * bool(entry.aspects)),
                entry.rank == USER,
            ),
        )
        for entry in entries
        if entry.score is not None and (not entry.aspects or not entry.aspects.isdisjoint(names))
    ]
    size = terms["magnitudes"].get(span.head)
    amount = next(
        (e for name in names for e in view.lexicons.get("quantities").entries(name)), None
    )
    if size and amount:
        sign = (size.entries[0].score or 0) * (amount.score or 0)
        rank = max(size.entries[0].rank, amount.rank, BUNDLED)
        evidence = (size.entries[0].evidence, amount.evidence)
        options.append(
            ((rank, 1), Prior(USUAL * ((sign > 0) - (sign < 0)), evidence, rank == USER))
        )
    return max(options, key=lambda option: option[0])[1] if options else None


def aspect_names(graph: Graph, aspect: Span | None) -> list[str]:
    """The ways to name an aspect, the most telling first: "battery life", "life", "battery"."""
    if aspect is None:
        return []
    terms = graph.term
    endings = [" ".join(terms[first : aspect.stop]) for first in range(aspect.start, aspect.stop)]
    written = graph.text_of(aspect).casefold()
    return [written, *endings, *reversed(terms[aspect.start : aspect.stop])]
