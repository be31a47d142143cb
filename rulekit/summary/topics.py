"""Topics for findings that have none, and the terms that name the product itself."""

from collections.abc import Iterable

import numpy as np

from rulekit.summary.collection import NO_ASPECT, Collection, Numbers, chunks
from rulekit.summary.meanings import Meanings

OVERALL, OTHER = "overall", "Other"
_MOSTLY_VERDICTS = 0.27


def fill_topics(findings: Collection, meanings: Meanings) -> None:
    """Guess the missing topics from the words, where the language has a model for that."""
    if "" not in findings.topics:
        return
    missing = findings.topic == findings.topics.index("")
    stated = set(findings.topics) - {""}
    if not meanings.topics or (stated and stated.isdisjoint(meanings.topics)):
        findings.topics[findings.topics.index("")] = OTHER
        return
    findings.topics += [topic for topic in meanings.topics if topic not in stated]
    places = np.array([findings.topics.index(topic) for topic in meanings.topics])
    for part in chunks(np.flatnonzero(missing)):
        findings.topic[part] = places[meanings.topic_chances(findings.said(part)).argmax(1)]


def verdicts_in(findings: Collection) -> Numbers:
    """Which findings judge the whole."""
    return np.array([topic == OVERALL for topic in findings.topics], bool)[findings.topic]


def whole_terms(findings: Collection, verdicts: Numbers, products: Iterable[str]) -> set[str]:
    """The products' names, and terms like "app" or "hotel" that often bear a verdict."""
    judged = np.bincount(findings.term, verdicts, len(findings.terms))
    shares = judged / (np.bincount(findings.term, minlength=len(findings.terms)) + 3)
    found = {findings.terms[term] for term in np.flatnonzero(shares >= _MOSTLY_VERDICTS)}
    return (found | set(products)) - {NO_ASPECT}
