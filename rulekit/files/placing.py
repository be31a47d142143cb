"""Turning labels as files state them into offsets."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from rulekit.files.labels import Gold, Offsets
from rulekit.graph import KINDS, POLARITIES, Kind, Polarity


class MisalignedError(ValueError):
    """A label that cannot be placed in its text."""


class Stated(NamedTuple):
    """A span as a file gives it: its words, and perhaps where they should start."""

    words: str
    start: int | None = None


class StatedLabel(NamedTuple):
    """A label as a file gives it."""

    aspect: Stated | None
    opinion: Stated | None
    polarity: str | None
    kind: str | None = None
    topic: str | None = None
    other: bool | None = None


def kind_named(name: str | None) -> Kind | None:
    """Read ``event``, ``Judgment`` and the like."""
    name = (name or "").strip().lower().replace("judgment", "judgement")
    if name and name not in KINDS:
        raise MisalignedError(f"'{name}' is no kind; use {', '.join(KINDS)}")
    return next((kind for kind in KINDS if kind == name), None)


def polarity_named(name: str | None) -> Polarity | None:
    """Read ``positive``, ``POS`` and the like."""
    name = (name or "").strip().lower()
    for polarity in POLARITIES:
        if name in (polarity, polarity[:3]):
            return polarity
    if name:
        raise MisalignedError(f"'{name}' is no polarity; use {', '.join(POLARITIES)}")
    return None


def place(text: str, span: Stated | None, near: int | None = None) -> Offsets | None:
    """Find a span. If its offsets are absent or stale, take the occurrence nearest to them."""
    if span is None or not (words := span.words.strip()):
        return None
    if span.start is not None and span.start >= 0 and text.startswith(words, span.start):
        return Offsets(span.start, span.start + len(words))
    codings = dict.fromkeys((words, normalize("NFC", words), normalize("NFD", words)))
    phrase = "|".join(r"\s*".join(map(re.escape, coded.split())) for coded in codings)
    matches = list(re.finditer(rf"(?<!\w)(?:{phrase})(?!\w)", text, re.IGNORECASE))
    if not matches:
        raise MisalignedError(f"'{words}' is not in the text")
    anchor = span.start if span.start is not None else near or 0
    return Offsets(*min(matches, key=lambda match: abs(match.start() - anchor)).span())


def place_all(
    text: str, labels: Iterable[StatedLabel | tuple[Stated | None, Stated | None, str | None]]
) -> tuple[tuple[Gold, ...], tuple[str, ...]]:
    """Place aspects, opinions and polarities. Return them with what could not be placed."""
    placed, problems = [], []
    for aspect, opinion, polarity, kind, topic, other in (StatedLabel(*label) for label in labels):
        try:
            said = place(text, opinion)
            target = place(text, aspect, said.start if said else None)
            said = place(text, opinion, target.start if target else None)
            if target or said:
                named = polarity_named(polarity), kind_named(kind), (topic or "").strip() or None
                placed.append(Gold(target, said, *named, other))
        except MisalignedError as error:
            problems.append(str(error))
    return tuple(dict.fromkeys(placed)), tuple(problems)
