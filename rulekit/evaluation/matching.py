"""Comparing what was found in one review with its labels."""

from collections.abc import Iterable

from rulekit.gold import Gold, Offsets
from rulekit.graph import Polarity
from rulekit.records import Opinion


def as_gold(opinion: Opinion) -> Gold:
    """A found opinion in the form of a label."""
    aspect, said = (
        Offsets(s.start, s.end) if s else None for s in (opinion.aspect, opinion.opinion)
    )
    return Gold(aspect, said, opinion.polarity, opinion.kind, opinion.topic, opinion.other)


def touch(one: Offsets | None, other: Offsets | None) -> bool:
    """Whether two spans overlap, or both are missing."""
    return one is other if one is None or other is None else one.overlaps(other)


def exact(found: Gold, label: Gold) -> bool:
    """Whether both spans and the polarity are the same."""
    return found[:3] == label[:3]


def overlapping(found: Gold, label: Gold) -> bool:
    """Whether the aspects overlap, the opinions overlap, and the polarity is the same."""
    spans = touch(found.aspect, label.aspect) and touch(found.opinion, label.opinion)
    return spans and label.polarity in (found.polarity, None)


def aspect_polarity(opinions: Iterable[Opinion], aspect: Offsets) -> Polarity | None:
    """The polarity that a review gives an aspect: its opinions, weighed by their confidence."""
    weights: dict[Polarity, float] = {}
    for opinion in opinions:
        if touch(as_gold(opinion).aspect, aspect):
            weights[opinion.polarity] = weights.get(opinion.polarity, 0) + opinion.confidence
    return max(weights, key=weights.__getitem__, default=None)


def is_right(found: Gold, label: Gold, has_opinions: bool) -> bool:
    """Whether a finding overlaps a label in all that both of them state."""
    if found.opinion is None:
        return touch(found.aspect, label.aspect)
    return overlapping(found if has_opinions else found._replace(opinion=None), label)
