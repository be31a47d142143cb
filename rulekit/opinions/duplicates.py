"""Which findings say again what another one says."""

from collections import defaultdict
from collections.abc import Iterable

from rulekit.graph import Authority, Finding, Graph, Span
from rulekit.opinions.gathering import words

_HALVES = 0.15
"""The confidence at which a pair replaces its aspect and opinion, each reported alone."""
_ONE_PREDICATE = ("advmod", "xcomp")
_ONE_REQUEST = (*_ONE_PREDICATE, "ccomp")
"""In "I wish it were longer", the wish and what is wished for are one point."""


def distinct(graph: Graph, confident: list[Finding], doubtful: list[Finding]) -> list[Finding]:
    """The findings to report: one for each point, and no aspect alone that is in a pair."""
    said = without_repeats(graph, sorted((f for f in confident if f.opinion), key=_precedence))
    paired = _words(f.aspect for f in said)
    named = [f for f in confident if not f.opinion and paired.isdisjoint(words(f.aspect))]
    # A doubtful pair is worth more than its halves, unless a scorer chose to leave them apart.
    aspects = _words(f.aspect for f in named)
    lone = {
        w: f
        for f in said
        if not (f.aspect or (f.topic and _is_scored(f)))
        for w in words(f.opinion)
    }
    for finding in sorted(doubtful, key=lambda finding: -finding.confidence) if lone else ():
        aspect, opinion = finding.heads()
        half = lone.get(opinion) if aspect in aspects and finding.confidence >= _HALVES else None
        if half and half in said and half.polarity == finding.polarity:
            said[said.index(half)] = finding
    paired = _words(f.aspect for f in said)
    return said + [f for f in named if paired.isdisjoint(words(f.aspect))]


def without_repeats(graph: Graph, findings: Iterable[Finding]) -> list[Finding]:
    """Of findings with an opinion, those that make no point that an earlier one makes."""
    kept: list[Finding] = []
    by_word: dict[int, list[Finding]] = defaultdict(list)
    for finding in findings:
        near = (other for word in _reach(graph, finding) for other in by_word.get(word, ()))
        if not any(_repeats(finding, other) for other in near):
            kept.append(finding)
            for word in words(finding.opinion):
                by_word[word].append(finding)
    return kept


def _precedence(finding: Finding) -> tuple[bool, bool, bool, float]:
    """The user's pairs go first, then pairs before lone opinions, then scorers before rules."""
    own = bool(finding.aspect) and finding.authority > Authority.BUNDLED
    return not own, not finding.aspect, not _is_scored(finding), -finding.confidence


def _is_scored(finding: Finding) -> bool:
    return any(item.source == "model" for item in finding.evidence)


def _reach(graph: Graph, finding: Finding) -> list[int]:
    """Its opinion's words, the rest of that predicate as in "works well", and its aspect's head."""
    assert finding.opinion
    head = finding.opinion.head
    ties = _ONE_REQUEST if finding.kind == "request" else _ONE_PREDICATE
    above = [graph.head[head]] * (graph.relation(head) in ties)
    named = [finding.aspect.head] if finding.aspect else []
    return [*words(finding.opinion), *above, *graph.dependents(head, *ties), *named]


def _repeats(finding: Finding, earlier: Finding) -> bool:
    aspect, opinion = finding.aspect, finding.opinion
    assert opinion and earlier.opinion
    if aspect is None and opinion.overlaps(earlier.opinion):
        return True
    if finding.authority > Authority.BUNDLED or finding.polarity != earlier.polarity:
        return False
    if aspect and aspect.head in earlier.opinion:  # "works / well" beside "music / works"
        return opinion.overlaps(earlier.opinion) or opinion.start == earlier.opinion.stop
    if earlier.aspect and earlier.aspect.head in opinion:
        return True
    return not (aspect and earlier.aspect) or aspect.overlaps(earlier.aspect)


def _words(spans: Iterable[Span | None]) -> set[int]:
    return {word for span in spans for word in words(span)}
