"""Labelled reviews as training windows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulekit.encoding.encoder import windows_of
from rulekit.encoding.pieces import Pieces
from rulekit.gold import Labelled, Offsets
from rulekit.graph import POLARITIES, Graph
from rulekit_bilstm.features import Extent, Facts, Features

NO_POLARITY = -100


class Target(NamedTuple):
    """A label within a window. ``polarity`` is an index into ``POLARITIES``."""

    aspect: Extent | None
    opinion: Extent | None
    polarity: int


@dataclass(frozen=True)
class Example:
    """``trust`` is the weight of the claim that no other span is an aspect."""

    words: list[str]
    facts: Facts
    targets: list[Target]
    has_opinions: bool
    loose: bool
    trust: float = 1.0


def examples(
    review: Labelled, graph: Graph, features: Features, pieces: Pieces
) -> Iterator[Example]:
    """Cut a review into windows. A label that covers part of a word takes the whole word."""
    windows = windows_of(graph, pieces)
    for window, facts in zip(windows, features.facts(graph, windows), strict=True):
        targets = []
        for label in review.labels:
            aspect, opinion = (extent_in(graph, window, span) for span in label[:2])
            polarity = POLARITIES.index(label.polarity) if label.polarity else NO_POLARITY
            if label.opinion and not opinion:
                polarity = NO_POLARITY  # what shows it lies in another window
            if aspect or opinion:
                targets.append(Target(aspect, opinion, polarity))
        words = graph.form[window.start : window.stop]
        yield Example(words, facts, targets, review.has_opinions, review.loose)


def extent_in(graph: Graph, window: range, span: Offsets | None) -> Extent | None:
    """The part of a span that lies in a window."""
    words = (
        [word - window.start for word in graph.words_at(*span) if word in window] if span else []
    )
    return (words[0], words[-1]) if words else None
