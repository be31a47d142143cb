"""A review's findings as praise and blame of the rated aspects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rulekit.api.models import Floats, word_key
from rulekit.graph import Graph, Link

_LONGEST_TERM, _LEAST_SHARE, _BY_TOPIC = 3, 0.2, 1.0
Topics = Mapping[str, Sequence[float]]
"""For each topic, how much of it belongs to each aspect."""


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
    """A topic belongs to the aspects whose terms its findings often name."""
    named: dict[str, list[Floats]] = defaultdict(list)
    for finding in findings:
        if finding.topic and finding.topic != "overall":
            named[finding.topic].append(_named(finding, terms, count))
    shares = {topic: np.sum(rows, 0) / (len(rows) + 2) for topic, rows in named.items()}
    return {
        topic: (row * (row >= _LEAST_SHARE) / row.max()).round(3).tolist()
        for topic, row in sorted(shares.items())
        if row.max() >= _LEAST_SHARE
    }


def shares_of(finding: Finding, terms: Mapping[str, int], topics: Topics, count: int) -> Floats:
    """How far a finding is about each aspect, by its words and its topic. The last is the rest."""
    shares = _named(finding, terms, count)
    if usual := topics.get(finding.topic or ""):
        shares += _BY_TOPIC * np.array(usual, np.float32)
        shares /= 2
    shares[-1] = not shares.any()
    return shares
