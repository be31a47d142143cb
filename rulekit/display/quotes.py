"""A passage of a review, cut into plain and highlighted parts."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import regex

from rulekit.text.markup import Plain, strip_markup

Record = dict[str, Any]
ROLES = ("aspect", "opinion", "subject", "object", "feature", "comparing_word")
_REACH, _LONGEST = 90, 400
_STOP = regex.compile(r"\p{Sentence_Terminal}+(?:\s+|$|(?=\p{Lu}))|\n\s*")
_NO_FORMATTING = regex.compile(r"<(?!/?(?:br|p|div|span|[uo]l|li|[biu]|em|strong) ?/?>)", regex.I)


def readable(text: str) -> Plain:
    """With entities decoded and plain formatting gone. Other tags may be what a review is about."""
    plain = strip_markup(_NO_FORMATTING.sub("\uffff", text))
    return plain._replace(text=plain.text.replace("\uffff", "<").replace("\u2029", "\n"))


def excerpt(text: str, spans: Sequence[Record]) -> tuple[int, int]:
    """The characters to quote for some spans: their sentences, or as much as is near."""
    first, last = min(span["start"] for span in spans), max(span["end"] for span in spans)
    last = min(last, first + _LONGEST)
    start, end = max(first - _REACH, 0), min(last + _REACH, len(text))
    if stops := list(_STOP.finditer(text, start, first + 1)):
        start = min(stops[-1].end(), first)
    elif start:
        start = text.find(" ", start, first) + 1 or start
    if stop := _STOP.search(text, last, end):
        end = stop.end()
    elif end < len(text):
        end = max(text.rfind(" ", last, end), last)
    return start, end


def parts(text: str, marks: Sequence[tuple[Record, str]], start: int, end: int) -> list[list[str]]:
    """The text from ``start`` to ``end`` as runs, each with the mark that lies on it, or none."""
    cuts = {min(max(span[key], start), end) for span, _ in marks for key in ("start", "end")}
    runs = list(pairwise(sorted({start, end, *cuts})))
    places = {first: number for number, (first, _) in enumerate(runs)}
    found = [[text[first:last], ""] for first, last in runs]
    for span, mark in reversed(marks):
        at = places.get(max(span["start"], start), len(runs))
        while at < len(runs) and runs[at][1] <= span["end"]:
            found[at][1], at = mark, at + 1
    return found


def marks_of(finding: Mapping[str, Record]) -> list[tuple[Record, str]]:
    """An opinion's or a comparison's spans, each with its role."""
    return [(finding[role], role) for role in ROLES if finding.get(role)]


def evidence_of(finding: Record) -> str:
    return ", ".join(f"{item['source']} {item['name']}" for item in finding.get("evidence", ()))
