"""A review's findings as praise and blame of the rated aspects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rulekit.api.models import Floats, word_key
from rulekit.graph import Graph, Link

_LONGEST_TERM, _OFTEN, _MOSTLY, _FEW = 3, 0.2, 0.5, 5
Topics = Mapping[str, Mapping[str, Sequence[float]]]
"""For each topic, how far it ``is`` each aspect, and how far it ``hints`` at each.

Most of what is said of a front desk is on service, so rude staff anywhere hint at a rude desk.
"""


class Finding(NamedTuple):
    """``side`` is 0 for praise and 1 for blame. ``phrases`` are the terms that its words may be."""

    sentence: int
    side: int
    confidence: float
    topic: str | None
    phrases: list[str]


def phrases_ending(words: Sequence[str], terms: Sequence[str], last: int) -> Iterator[str]:
    """The phrases that end in a word or its lemma, the longest first."""
    starts = range(max(last - _LONGEST_TERM + 1, 0), last + 1)
    return (" ".join([*words[at:last], end]) for at in starts for end in (words[last], terms[last]))


def finding_of(graph: Graph, link: Link, sentence: int) -> Finding:
    phrases = []
    for span in filter(None, (link.aspect, link.opinion)):
        words = list(map(word_key, graph.form[span.start : span.stop]))
        terms = graph.term[span.start : span.stop]
        phrases += [p for last in range(len(words)) for p in phrases_ending(words, terms, last)]
    side = int(link.polarity == "negative")
    return Finding(sentence, side, link.confidence, link.topic, phrases)


def _named(finding: Finding, terms: Mapping[str, int], count: int) -> Floats:
    named = np.zeros(count, np.float32)
    named[[terms[phrase] for phrase in finding.phrases if phrase in terms]] = 1
    return named


def learn_topics(findings: Iterable[Finding], terms: Mapping[str, int], count: int) -> Topics:
    """From how often the findings of each topic name each aspect's terms."""
    named: dict[str, list[Floats]] = defaultdict(list)
    for finding in findings:
        if finding.topic and finding.topic != "overall":
            named[finding.topic].append(_named(finding, terms, count))
    both = {topic: np.sum(rows, 0, float) for topic, rows in sorted(named.items())}
    topics = {}
    for topic, counts in both.items():
        of_topic = counts / (len(named[topic]) + _FEW)
        of_aspect = counts / (sum(both.values()) + _FEW)
        topics[topic] = {
            "is": (of_topic * (of_topic >= _OFTEN) / max(of_topic.max(), _OFTEN)).round(3).tolist(),
            "hints": (of_aspect * (of_aspect >= _MOSTLY)).round(3).tolist(),
        }
    return topics


def shares_of(
    finding: Finding, terms: Mapping[str, int], topics: Topics, count: int
) -> tuple[Floats, Floats]:
    """How far a finding is about each aspect, and counts for it. The last aspect is the rest."""
    shares, topic = _named(finding, terms, count), topics.get(finding.topic or "")
    likely, hints = np.array([topic["is"], topic["hints"]] if topic else [shares * 0] * 2, "f")
    if likely.any():
        # Of the aspects that it names, the topic chooses. Where they disagree, each has half.
        shares = shares * likely if shares @ likely else (shares + likely) * np.float32(0.5)
    shares[-1] = not shares.any()
    return shares, np.maximum(shares, hints)
