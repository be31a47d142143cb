"""The one place where a finding gets its kind, its topic, ``other`` and the user's own fields."""

from collections.abc import Iterator

from rulekit.engine.view import View
from rulekit.graph import Authority, Claim, Description, Kind, Link, Ruling, Verdict
from rulekit.graph.findings import UNDESCRIBED
from rulekit.lexicon.entries import USER, Entry
from rulekit.opinions.reading.reader import WISHES


def described(view: View, verdict: Verdict, rulings: list[Ruling]) -> Verdict:
    """Each field is decided by the first of these that speaks of it.

    1. The user's ``set``, then their rule, then their lexicon entry.
    2. A bundled ``set``.
    3. The scorers, the surest first.
    4. A bundled rule, then a bundled entry.
    """
    claim = verdict.claim
    rulings = [ruling for ruling in rulings if ruling.says != UNDESCRIBED]
    links, entries = claim.links(), list(_entries(view, claim))
    sources: list[Description | Link | Entry] = [
        *(ruling.says for ruling in rulings if ruling.authority),
        *(link for link in links if link.authority == Authority.USER_RULE),
        *(entry for entry in entries if entry.rank == USER),
        *(ruling.says for ruling in rulings if not ruling.authority),
        *links,
        *entries,
    ]
    extra = {k: v for s in reversed(sources) if not isinstance(s, Entry) for k, v in s.extra}
    says = Description(
        _kind(verdict, next((source for source in sources if source.kind), None)),
        next((source.topic for source in sources if source.topic), None),
        _is_of_rival(verdict, rulings),
        tuple(extra.items()),
    )
    evidence = (*verdict.evidence, *(ruling.evidence for ruling in rulings))
    return Verdict(
        claim, verdict.reading, verdict.basis, verdict.polarity, verdict.score, evidence, says
    )


def _entries(view: View, claim: Claim) -> Iterator[Entry]:
    """The opinion's entries and then the aspect's. ``topics`` has words that only hint at one."""
    aspect, opinion = claim.aspect, claim.opinion
    if opinion and (found := view.terms["opinions"].get(opinion.head)):
        yield from found.entries
    if span := aspect or opinion:
        for name in ("aspects", "topics") if aspect else ("topics",):
            listed = view.terms[name]
            for word in (span.head, *range(span.start, span.stop)):
                if word in listed:
                    yield from (
                        e._replace(kind=None) if e.kind else e for e in listed[word].entries
                    )


def _kind(verdict: Verdict, source: Description | Link | Entry | None) -> Kind:
    if source and source.kind and not isinstance(source, Entry):
        return source.kind
    if not verdict.claim.opinion:
        return "mention"
    if verdict.reading and any(mark.name in WISHES for mark in verdict.reading.marks):
        return "request"
    return (source and source.kind) or "judgement"


def _is_of_rival(verdict: Verdict, rulings: list[Ruling]) -> bool:
    """A link that does not say so has no view, and leaves it to the surest scorer."""
    claim = verdict.claim
    ruling = next((ruling for ruling in rulings if ruling.says.other is not None), None)
    users = any(link.other for link in claim.rules if link.binding)
    if ruling and (ruling.authority or not users):
        return bool(ruling.says.other)
    if verdict.basis == "comparison":  # the scorer's rival goes with the polarity that was turned
        return users
    scored = (link for links in claim.scorers.values() for link in links)
    surest = max(scored, key=lambda link: link.confidence, default=None)
    return users or (surest.other if surest else any(link.other for link in claim.rules))
