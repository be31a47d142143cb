"""Which findings say again what a fuller one says."""

from collections.abc import Iterable

from rulekit.graph import Finding, Span
from rulekit.opinions.gathering import words

_HALVES = 0.15
"""The confidence at which a pair replaces its aspect and opinion, each reported alone."""


def distinct(confident: list[Finding], doubtful: list[Finding]) -> list[Finding]:
    """The findings to report. An aspect or opinion that is in a pair is not repeated alone."""
    pairs = [finding for finding in confident if finding.aspect and finding.opinion]
    lone = _outside(pairs, [f for f in confident if not (f.aspect and f.opinion)])
    # A doubtful pair is worth more than its two halves, where each would be reported anyway.
    aspects, opinions = _words(f.aspect for f in lone), _words(f.opinion for f in lone)
    for finding in sorted(doubtful, key=lambda finding: -finding.confidence):
        aspect, opinion = finding.heads()
        if aspect in aspects and opinion in opinions and finding.confidence >= _HALVES:
            pairs.append(finding)
            opinions.remove(opinion)
    return pairs + _outside(pairs, lone)


def _words(spans: Iterable[Span | None]) -> set[int]:
    return {word for span in spans for word in words(span)}


def _outside(pairs: list[Finding], lone: list[Finding]) -> list[Finding]:
    aspects, opinions = _words(f.aspect for f in pairs), _words(f.opinion for f in pairs)
    return [
        f
        for f in lone
        if aspects.isdisjoint(words(f.aspect)) and opinions.isdisjoint(words(f.opinion))
    ]
