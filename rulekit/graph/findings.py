"""What lies between a proposed ``Link`` and a reported ``Finding``."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from rulekit.graph.layers import Authority, Evidence, Kind, Link, Polarity, Span

MarkName = Literal[
    "wished", "suggested", "unasserted", "excessive", "insufficient", "lessened", "excepted"
]
MARKS: tuple[MarkName, ...] = get_args(MarkName)
Basis = Literal["set", "user", "comparison", "lexicons", "scorer", "unasserted", "none"]
"""What gave a polarity. With the last two nothing did, and it is ``neutral``."""
Status = Literal["reported", "vetoed", "struck", "unasserted", "unread", "doubtful", "repeated"]


class Description(NamedTuple):
    """What is said of a finding beside its polarity. ``None`` says nothing."""

    kind: Kind | None = None
    topic: str | None = None
    other: bool | None = None
    extra: tuple[tuple[str, str], ...] = ()
    """The user's own fields, each with its value."""


UNDESCRIBED = Description()


@dataclass(slots=True, unsafe_hash=True)
class Veto:
    """Bars the findings that hold these words. A word that is ``None`` stands for any."""

    aspect: int | None
    opinion: int | None
    evidence: Evidence
    authority: Authority


@dataclass(slots=True, unsafe_hash=True)
class Ruling:
    """A rule's ``set``: what is final for the findings that hold these words."""

    aspect: int | None
    opinion: int | None
    evidence: Evidence
    authority: Authority
    polarity: Polarity | None
    says: Description = UNDESCRIBED


@dataclass(slots=True, unsafe_hash=True)
class Mark:
    """What a scope rule says of an opinion word, perhaps only for one ``aspect``.

    ``cue`` is a word such as "too", which joins the opinion's phrase if it stands just before it.
    """

    name: MarkName
    opinion: int
    aspect: int | None
    cue: int | None
    evidence: Evidence
    authority: Authority


@dataclass(slots=True)
class Reading:
    """An opinion as the lexicons and the grammar have it, whatever a scorer thinks.

    It has a polarity only if its ``status`` is ``read``. Otherwise no lexicon knows the words
    (``unknown``), the review only supposes them (``unasserted``), or the user's entry says that
    they are no opinion (``struck``). ``opinion`` takes in a negator or cue before the phrase.
    """

    status: Literal["read", "unknown", "unasserted", "struck"]
    opinion: Span | None
    evidence: tuple[Evidence, ...] = ()
    authority: Authority = Authority.BUNDLED
    polarity: Polarity | None = None
    score: float = 0.0
    negated: bool = False
    marks: tuple[Mark, ...] = ()
    """The marks that acted on it."""


@dataclass(slots=True)
class Claim:
    """One aspect and opinion, with every candidate that proposes it.

    ``links`` has them all: the user's, then the scorers' by confidence, then the bundled rules'.
    ``vetoes`` are all that name its words. A ``barred`` claim is a rule's candidate that one of
    them bars, which is kept apart so that it supports no other source.
    """

    aspect: Span | None
    opinion: Span | None
    links: list[Link]
    rules: list[Link]
    """The rules' candidates."""
    scorers: list[Link]
    """The others, the surest first."""
    sources: dict[str, list[Link]]
    """The candidates of each source, in the order of ``links``."""
    vetoes: list[Veto]
    authority: Authority = Authority.BUNDLED
    barred: bool = False

    @property
    def shape(self) -> str:
        """``pair``, or the one role that it has."""
        if self.aspect and self.opinion:
            return "pair"
        return "aspect" if self.aspect else "opinion"

    def judged(self) -> Link | None:
        """The most confident scorer's candidate that has a polarity."""
        for link in self.scorers:
            if link.polarity:
                return link
        return None


@dataclass(slots=True)
class Verdict:
    """A claim with its final polarity. ``evidence`` is what the ``basis`` adds to the claim's."""

    claim: Claim
    reading: Reading | None
    basis: Basis
    polarity: Polarity = "neutral"
    score: float = 0.0
    evidence: tuple[Evidence, ...] = ()
    says: Description = UNDESCRIBED


@dataclass(slots=True, unsafe_hash=True)
class Finding(Link):
    """A verdict that is reported, or else dropped for the reason in its ``status``.

    ``vetoed``: a veto bars it. ``struck``: the user's entry says that its words are no opinion.
    ``unasserted``: the review only supposes it. ``unread``: nothing gives it a polarity.
    ``doubtful``: its confidence is too low. ``repeated``: a fuller finding has its words.
    ``cause`` names the rules or entries behind the first three.
    """

    polarity: Polarity = "neutral"
    kind: Kind = "judgement"
    basis: Basis = "none"
    status: Status = "reported"
    cause: tuple[Evidence, ...] = ()
