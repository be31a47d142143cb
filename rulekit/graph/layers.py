"""The annotations that stages add to a graph. Each says what made it.

Nothing may change one that is in a layer. Those that are made for each word or link are still not
frozen, because a frozen dataclass takes several times as long to make.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Polarity = Literal["positive", "negative", "neutral", "conflict"]
POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral", "conflict")
Kind = Literal["judgement", "event", "request", "mention"]
KINDS: tuple[Kind, ...] = ("judgement", "event", "request", "mention")
ComparisonType = Literal["equative", "non-equative", "superlative"]
COMPARISON_TYPES: tuple[ComparisonType, ...] = ("equative", "non-equative", "superlative")
Direction = Literal["better", "worse", "equal", "different"]
DIRECTIONS: tuple[Direction, ...] = ("better", "worse", "equal", "different")
ROLES = ("subject", "object", "feature")


class Authority(IntEnum):
    """Whose word an annotation is. Models and plugins rank with the bundled rules."""

    BUNDLED = 0
    USER_ENTRY = 1
    USER_RULE = 2


_BUNDLED = Authority.BUNDLED  # Python 3.11 is slow to look up an enum's member


class Evidence(NamedTuple):
    """The maker of an annotation: a ``rule``, ``lexicon`` entry or ``model``, by name."""

    source: str
    name: str


@dataclass(frozen=True, slots=True)
class Scores:
    """One number for each word."""

    values: Sequence[float]
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Vectors:
    """One row for each word. ``windows`` are the runs of words that were encoded together."""

    values: NDArray[np.float32]
    windows: Sequence[range]
    evidence: Evidence


@dataclass(slots=True, unsafe_hash=True)
class Span:
    """The words from index ``start`` up to, but without, ``stop``.

    ``gaps`` are those among them that only stand in between, as "me" does in "let me down".
    """

    start: int
    stop: int
    head: int
    evidence: tuple[Evidence, ...] = ()
    gaps: tuple[int, ...] = ()

    def __contains__(self, word: int) -> bool:
        return self.start <= word < self.stop

    def own_words(self) -> list[int]:
        """Its words without the gaps."""
        return [word for word in range(self.start, self.stop) if word not in self.gaps]

    def overlaps(self, other: Span) -> bool:
        """Whether the two spans share a word."""
        return self.start < other.stop and other.start < self.stop


@dataclass(slots=True, unsafe_hash=True)
class Link:
    """A candidate: an aspect tied to an opinion. Either end may be missing, but not both.

    ``score`` is the signed strength, from -1 to 1, and ``confidence`` is the chance that the
    link is right. A ``binding`` link comes from the user's own rule or lexicon entry, and no
    model overrules it; ``by_entry`` says that it is the entry. ``other`` marks a link that is about
    a rival. A link has no ``polarity``, ``kind`` or ``topic`` if its source has no view on that.
    """

    aspect: Span | None
    opinion: Span | None
    evidence: tuple[Evidence, ...]
    polarity: Polarity | None = None
    score: float = 0.0
    negated: bool = False
    confidence: float = 1.0
    binding: bool = False
    kind: Kind | None = None
    topic: str | None = None
    other: bool = False
    by_entry: bool = False
    extra: tuple[tuple[str, Any], ...] = ()
    """Names and values of the ``Field``s that it gives its finding."""

    @property
    def authority(self) -> Authority:
        if not self.binding:
            return _BUNDLED
        return Authority.USER_ENTRY if self.by_entry else Authority.USER_RULE

    def heads(self) -> tuple[int, int]:
        """The head words of the aspect and the opinion, with -1 for a missing one."""
        return self.aspect.head if self.aspect else -1, self.opinion.head if self.opinion else -1

    def order(self) -> tuple[int, int, int, str, bool]:
        """A sort key that follows the text."""
        aspect, opinion = self.heads()
        first = opinion if self.opinion else aspect
        return first, aspect, opinion, self.polarity or "", self.binding


@dataclass(frozen=True, slots=True)
class Label:
    """A judgement of the whole review."""

    value: str
    score: float
    evidence: Evidence
    confidence: float | None = None


@dataclass(slots=True, unsafe_hash=True)
class Relation:
    """A comparison of a subject with an object, on a feature. ``direction`` is the subject's.

    A ``binding`` relation comes from the user's own rule, and no model overrules it.
    """

    word: Span
    subject: Span | None = None
    object: Span | None = None
    feature: Span | None = None
    type: ComparisonType = "non-equative"
    direction: Direction | None = None
    evidence: tuple[Evidence, ...] = ()
    confidence: float = 1.0
    binding: bool = False

    @property
    def preferred(self) -> Span | None:
        rival = None if self.type == "superlative" else self.object
        return {"better": self.subject, "worse": rival}.get(self.direction or "")

    def roles(self) -> tuple[Span | None, Span | None, Span | None]:
        """The spans in the order of ``ROLES``."""
        return self.subject, self.object, self.feature

    def order(self) -> list[int]:
        """A sort key that follows the text."""
        return [span.start if span else -1 for span in (self.word, *self.roles())]


@dataclass(frozen=True, slots=True)
class Rating:
    """An aspect's stars, or none if the review does not mention it, and its share in the whole."""

    rating: float | None
    weight: float


@dataclass(frozen=True, slots=True)
class Ratings:
    """The stars that a review's text implies."""

    overall: float
    aspects: dict[str, Rating]
