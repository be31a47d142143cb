"""A labelled review, by character offsets."""

from dataclasses import dataclass
from typing import NamedTuple

from rulekit.graph import Kind, Polarity


class Offsets(NamedTuple):
    """The characters from ``start`` up to, but without, ``end``."""

    start: int
    end: int

    def overlaps(self, other: "Offsets") -> bool:
        return self.start < other.end and other.start < self.end


class Gold(NamedTuple):
    """One labelled opinion. Either span may be missing, and any other part may be unlabelled."""

    aspect: Offsets | None
    opinion: Offsets | None
    polarity: Polarity | None
    kind: Kind | None = None
    topic: str | None = None
    other: bool | None = None


@dataclass(frozen=True)
class Labelled:
    """A text with its labels. ``place`` is its file and line, or id.

    A corpus without ``has_opinions`` marks aspects only. One that is ``loose`` marks whole opinion
    phrases ("works very well") where rulekit marks the opinion word. ``misaligned`` describes each
    label that could not be placed in the text.
    """

    text: str
    labels: tuple[Gold, ...]
    place: str
    has_opinions: bool = True
    loose: bool = False
    misaligned: tuple[str, ...] = ()


def fingerprint(text: str) -> str:
    """A text's letters and digits in lower case: the same however it was tokenised."""
    return "".join(character.lower()[0] for character in text if character.isalnum())
