"""The one place where a finding gets its kind, its topic, ``other`` and the user's own fields."""

from collections.abc import Sequence

from rulekit.engine.view import View
from rulekit.graph import Authority, Claim, Description, Kind, Link, Ruling, Span, Verdict
from rulekit.graph.findings import UNDESCRIBED
from rulekit.lexicon.entries import USER, Entry
from rulekit.opinions.reading.reader import WISHES

Source = Description | Link | Entry


class Describer:
    """Describes the verdicts of one graph. ``own_entries`` says whether the user has a lexicon."""

    def __init__(self, view: View, own_entries: bool) -> None:
        self._view, self._own_entries = view, own_entries

    def describe(self, verdict: Verdict, rulings: list[Ruling]) -> None:
        """Each field is decided by the first of these that speaks of it.

        1. The user's ``set``, then their rule, then their lexicon entry.
        2. A bundled ``set``.
        3. The scorers, the surest first.
        4. A bundled rule, then a bundled entry.
        """
        view, claim = self._view, verdict.claim
        sources: Sequence[Source] = claim.links
        if rulings or self._own_entries:
            rulings = [ruling for ruling in rulings if ruling.says != UNDESCRIBED]
            verdict.evidence += tuple(ruling.evidence for ruling in rulings)
            sources = [
                *(ruling.says for ruling in rulings if ruling.authority),
                *(link for link in claim.links if link.authority == Authority.USER_RULE),
                *(entry for entry in _of_opinion(view, claim.opinion) if entry.rank == USER),
                *(Description(topic=e.topic) for e in _hints(view, claim) if e.rank == USER),
                *(ruling.says for ruling in rulings if not ruling.authority),
                *claim.links,
            ]
        kind_from, topic = None, None
        extra: tuple[tuple[str, str], ...] = ()
        for source in reversed(sources):
            kind_from, topic = source if source.kind else kind_from, source.topic or topic
            if not isinstance(source, Entry) and source.extra:
                extra = tuple(dict((*extra, *source.extra)).items())
        if claim.opinion and not (kind_from and topic):
            for entry in _of_opinion(view, claim.opinion):
                kind_from, topic = (
                    kind_from or (entry if entry.kind else None),
                    topic or entry.topic,
                )
        for entry in () if topic else _hints(view, claim):
            topic = topic or entry.topic
        other = _is_of_rival(verdict, rulings)
        verdict.says = Description(_kind(verdict, kind_from), topic or None, other, extra)


def _of_opinion(view: View, opinion: Span | None) -> list[Entry]:
    found = view.terms["opinions"].get(opinion.head) if opinion else None
    return found.entries if found else []


def _hints(view: View, claim: Claim) -> list[Entry]:
    """The entries that may give a topic: the aspect's, then those that only hint at one."""
    span, entries = claim.aspect or claim.opinion, []
    assert span
    for name in ("aspects", "topics") if claim.aspect else ("topics",):
        listed = view.terms[name]
        for word in (span.head, *range(span.start, span.stop)):
            if word in listed:
                entries += listed[word].entries
    return entries


def _kind(verdict: Verdict, source: Source | None) -> Kind:
    if source and source.kind and not isinstance(source, Entry):
        return source.kind
    if not verdict.claim.opinion:
        return "mention"
    for mark in verdict.reading.marks if verdict.reading else ():
        if mark.name in WISHES:
            return "request"
    return (source and source.kind) or "judgement"


def _is_of_rival(verdict: Verdict, rulings: list[Ruling]) -> bool:
    """A link that does not say so has no view, and leaves it to the surest scorer."""
    claim = verdict.claim
    users = ruled = False
    for link in claim.rules:
        if link.other:
            users, ruled = users or link.binding, True
    for ruling in rulings:  # the user's come first
        if ruling.says.other is not None and (ruling.authority or not users):
            return ruling.says.other
    if verdict.basis == "comparison":  # the scorer's rival goes with the polarity that was turned
        return users
    return users or (claim.scorers[0].other if claim.scorers else ruled)
