"""Labelled reviews as training windows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulekit.api.gold import Labelled, Offsets
from rulekit.api.models import Pieces, windows_of
from rulekit.graph import POLARITIES, Graph
from rulekit_bilstm.features import Extent, Facts, Features
from rulekit_bilstm.senses import SAID_KINDS

UNLABELLED = -100


class Target(NamedTuple):
    """A label in a window. ``polarity`` and ``kind`` index ``POLARITIES`` and ``SAID_KINDS``."""

    aspect: Extent | None
    opinion: Extent | None
    polarity: int
    kind: int = UNLABELLED
    topic: str | None = None
    other: bool | None = None


@dataclass(frozen=True)
class Example:
    """One window with its labels.

    ``trust`` is the weight of the claim that no other span is an aspect. Labels teach the scores
    of their ``convention``, or without one, those of all.
    """

    words: list[str]
    facts: Facts
    targets: list[Target]
    has_opinions: bool
    trust: float = 1.0
    convention: int | None = None


def examples(
    review: Labelled, graph: Graph, features: Features, pieces: Pieces
) -> Iterator[Example]:
    """Cut a review into windows. A label that covers part of a word takes the whole word."""
    windows = windows_of(graph, pieces)
    for window, facts in zip(windows, features.facts(graph, windows), strict=True):
        targets = []
        for label in review.labels:
            aspect, opinion = (extent_in(graph, window, span) for span in label[:2])
            polarity = POLARITIES.index(label.polarity) if label.polarity else UNLABELLED
            if label.opinion and not opinion:
                polarity = UNLABELLED  # what shows it lies in another window
            kind = SAID_KINDS.index(label.kind) if label.kind in SAID_KINDS else UNLABELLED
            if aspect or opinion:
                targets.append(Target(aspect, opinion, polarity, kind, label.topic, label.other))
        words = graph.form[window.start : window.stop]
        yield Example(words, facts, targets, review.has_opinions)


def extent_in(graph: Graph, window: range, span: Offsets | None) -> Extent | None:
    """The part of a span that lies in a window."""
    words = (
        [word - window.start for word in graph.words_at(*span) if word in window] if span else []
    )
    return (words[0], words[-1]) if words else None
