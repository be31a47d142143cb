"""Many records as columns: of texts and kept cells for reviews, and of numbers for findings."""

import json
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rulekit.disk.columns import cell_text
from rulekit.display.quotes import excerpt, readable
from rulekit.errors import RulekitError
from rulekit.files.results import Record
from rulekit.graph import KINDS, POLARITIES, Rating, fold
from rulekit.records import extra_of
from rulekit.summary.meanings import Said
from rulekit.summary.terms import Terms
from rulekit.text.markup import Plain

Numbers = Any
"""A numpy array."""
NO_ASPECT = "(no stated aspect)"
SIDES = ("complaint", "request", "praise", "neither")
COMPLAINT, REQUEST, PRAISE, NEITHER = range(4)
FAILED, FOREIGN = "with an error", "in another language"
_FEWEST_WORDS = 8
"""Of a text that counts once however often it is there. Many people write "Works great"."""
_COLUMNS = "review term topic side polarity kind other negated confidence".split()


def _numbering() -> dict[str, int]:
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    return numbers


@contextmanager
def checking(record: Record) -> Iterator[None]:
    """Around the use of a record that a person may have edited."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise RulekitError(
            f"the record with id {record['id']} is not as extract writes it ({error!r})"
        ) from error


def _columns_of(record: Record) -> Record:
    """A review's kept cells, and what the run added, which can be used as they can."""
    added = {"read_in": record.get("read_in"), **extra_of(record), "ratings": None}
    kept: Record = record["fields"]
    return kept | {f"result.{n}" if n in kept else n: v for n, v in added.items() if v is not None}


def _padded(columns: dict[str, list[str]], size: int) -> None:
    for column in columns.values():
        column += [""] * (size - len(column))


def moved(span: Record | None, plain: Plain) -> Record | None:
    """A span's place once markup is gone."""
    if not span or isinstance(plain.offsets, range):
        return span
    return span | {key: bisect_left(plain.offsets, span[key]) for key in ("start", "end")}


class Collection:
    """Each of ``review`` to ``spans`` has an entry for each finding.

    ``term`` and ``topic`` are places in ``terms`` and ``topics``. A row of ``spans`` has the start
    and end, in ``texts``, of the aspect, the opinion and the passage to quote. For each review,
    ``original`` is the first one with its text. ``finding_fields`` come from plugins and rules.
    """

    review: Numbers
    term: Numbers
    topic: Numbers
    side: Numbers
    polarity: Numbers
    kind: Numbers
    other: Numbers
    negated: Numbers
    confidence: Numbers
    spans: Numbers

    def __init__(self, records: Iterable[Record], term: Terms) -> None:
        self.ids: list[str] = []
        self.texts: list[str] = []
        self.labels: list[str] = []
        self.fields: dict[str, list[str]] = {}
        self.finding_fields: dict[str, list[str]] = {}
        self.comparisons: dict[int, list[Record]] = {}
        self.ratings: dict[str, list[tuple[int, Rating]]] = defaultdict(list)
        self._term, self._terms, self._topics = term, _numbering(), _numbering()
        self._cells: dict[str, str] = {}
        numbers, width = array("i"), len(_COLUMNS) + 6
        for record in records:
            with checking(record):
                plain = readable(record["text"])
                self._add_review(record, plain)
                for item in record["opinions"]:
                    self._add_cells(self.finding_fields, len(numbers) // width, extra_of(item))
                    numbers.extend(self._finding(item, plain, record.get("read_in")))
        self.size = len(self.ids)
        _padded(self.fields, self.size)
        _padded(self.finding_fields, len(numbers) // width)
        self.terms, self.topics = list(self._terms), list(self._topics)
        table = np.frombuffer(numbers, np.intc).reshape(-1, width)
        vars(self).update(zip(_COLUMNS, table.T.copy(), strict=False))
        self.spans = table[:, len(_COLUMNS) :].copy()
        self.original = np.fromiter(self._originals(), int, self.size)

    def _add_cells(self, columns: dict[str, list[str]], row: int, values: Record) -> None:
        for name, value in values.items():
            nested = isinstance(value, list | dict)
            cell = json.dumps(value, ensure_ascii=False) if nested else cell_text(value).strip()
            column = columns.setdefault(name, [])
            column += [""] * (row - len(column)) + [self._cells.setdefault(cell, cell)]

    def _add_review(self, record: Record, plain: Plain) -> None:
        number = len(self.ids)
        self.ids.append(cell_text(record["id"]))
        self.texts.append(plain.text)
        skipped = FAILED if record.get("error") else FOREIGN if record.get("language") else None
        self.labels.append(skipped or f"{record['sentiment']['label']} reviews")
        self._add_cells(self.fields, number, _columns_of(record))
        for item in record["comparisons"]:
            roles = ("subject", "object", "feature", "comparing_word")
            placed = item | {role: moved(item[role], plain) for role in roles}
            self.comparisons.setdefault(number, []).append(placed)
        for name, rating in (record.get("ratings") or {"aspects": {}})["aspects"].items():
            if rating["rating"] is not None:
                self.ratings[name].append((number, Rating(rating["rating"], rating["weight"])))

    def _finding(self, item: Record, plain: Plain, lang: str | None) -> tuple[int, ...]:
        aspect, opinion = moved(item["aspect"], plain), moved(item["opinion"], plain)
        kind = item.get("kind") or ("judgement" if opinion else "mention")
        side = {"negative": COMPLAINT, "positive": PRAISE}.get(item["polarity"], NEITHER)
        stated = opinion or aspect
        term = self._term.of_aspect(aspect["text"], lang) if aspect else NO_ASPECT
        return (
            len(self.ids) - 1,
            self._terms[term],
            self._topics[(item.get("topic") or "").strip()],
            REQUEST if kind == "request" else side,
            POLARITIES.index(item["polarity"]),
            KINDS.index(kind),
            bool(item.get("other")),
            item["negated"],
            int(item["confidence"] * 1000),
            *((aspect["start"], aspect["end"]) if aspect else (0, 0)),
            *((opinion["start"], opinion["end"]) if opinion else (0, 0)),
            *(excerpt(self.texts[-1], [stated]) if stated else (0, 0)),
        )

    def _originals(self) -> Iterator[int]:
        firsts: dict[int, int] = {}
        for number, text in enumerate(self.texts):
            words = fold(text).split()
            long = len(words) >= _FEWEST_WORDS or (not text.isascii() and len(text) > 40)
            yield firsts.setdefault(hash(" ".join(words)), number) if long else number

    def term_counts(self) -> Counter[str]:
        counts = zip(self.terms, np.bincount(self.term).tolist(), strict=True)
        return Counter({term: count for term, count in counts if term != NO_ASPECT})

    def said(self, findings: Numbers) -> list[Said]:
        """The words of some findings. An aspect is as a person may have corrected it."""
        rows = (self.review[findings], self.term[findings], self.spans[findings, 2:])
        return [
            Said(
                "" if self.terms[term] == NO_ASPECT else self.terms[term],
                self.texts[review][start:end],
                self.texts[review][first:last],
            )
            for review, term, (start, end, first, last) in zip(
                *(row.tolist() for row in rows), strict=True
            )
        ]

    def quote(self, finding: int) -> str:
        """The passage of one finding, on one line."""
        start, end = self.spans[finding, 4:]
        return " ".join(self.texts[self.review[finding]][start:end].split())

    def once(self, reviews: Numbers) -> Numbers:
        """Of some reviews in order, those that are the first of them with their text."""
        return reviews[np.sort(np.unique(self.original[reviews], return_index=True)[1])]


def partition(keys: Numbers, count: int) -> list[Numbers]:
    """For each key from 0 up, the places that hold it, in order. Negative keys are left out."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.searchsorted(keys[order], range(count)))[1:]


def chunks(items: Numbers, size: int = 20_000) -> list[Numbers]:
    """Parts that are small enough to hold a vector for each item."""
    return [items[start : start + size] for start in range(0, len(items), size)]
