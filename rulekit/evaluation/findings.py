"""Scoring findings as an analyst counts them: the same point, with the same polarity."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rulekit.evaluation.matching import as_gold, touch
from rulekit.evaluation.metrics import Counts, calibration_error
from rulekit.gold import Gold
from rulekit.records import Opinion


def same_point(found: Gold, label: Gold) -> bool:
    """Whether the opinions overlap and the polarity is the same, whatever the aspects."""
    return touch(found.opinion, label.opinion) and label.polarity in (found.polarity, None)


def pair_up(findings: Sequence[Gold], labels: Sequence[Gold]) -> dict[int, Gold]:
    """The label of each finding that has one. Pairs that agree on the aspect go first."""
    fitting = sorted(
        (not touch(found.aspect, label.aspect), at, number)
        for at, found in enumerate(findings)
        for number, label in enumerate(labels)
        if same_point(found, label)
    )
    pairs: dict[int, int] = {}
    for _, at, number in fitting:
        if at not in pairs and number not in pairs.values():
            pairs[at] = number
    return {at: labels[number] for at, number in pairs.items()}


@dataclass
class FindingScores:
    """Mentions are passed over. ``described`` says whether any label had a kind or a topic."""

    counts: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    judged: list[tuple[float, bool]] = field(default_factory=list, repr=False)
    described: bool = False

    def add(self, labels: Sequence[Gold], opinions: Sequence[Opinion]) -> None:
        """Count one review."""
        labels = [label for label in labels if label.opinion]
        opinions = [opinion for opinion in opinions if opinion.opinion]
        self.described |= any(label.kind or label.topic for label in labels)
        findings = list(map(as_gold, opinions))
        pairs = pair_up(findings, labels)
        for label in labels:
            for name in _groups(label):
                self.counts[name].gold += 1
        for at, found in enumerate(findings):
            self.judged.append((opinions[at].confidence, at in pairs))
            agreed = _groups(found, pairs[at]) if at in pairs else []
            for name in _groups(found):
                self.counts[name].found += 1
                self.counts[name].right += name in agreed

    def to_dict(self) -> dict[str, Any]:
        """The scores as JSON values, from 0 to 1."""
        names = sorted(self.counts, key=lambda name: (not name.startswith("findings"), name))
        scores: dict[str, Any] = {name: self.counts[name].to_dict() for name in names}
        return scores | {"calibration error": calibration_error(self.judged)}


def _groups(one: Gold, other: Gold | None = None) -> list[str]:
    """The measures that count a finding or label: all of them, or those shared with another."""
    other = other or one
    counted = {
        "findings": True,
        "findings, with aspect": touch(one.aspect, other.aspect),
        "findings, with topic": one.topic == other.topic,
        "findings, with kind": one.kind == other.kind,
        "complaints": one.polarity == "negative",
        "events": one.kind == other.kind == "event",
        "requests": one.kind == other.kind == "request",
        "about rivals": one.other and other.other,
    }
    return [name for name, counts in counted.items() if counts]
