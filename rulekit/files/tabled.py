"""Records from a table of results, with a person's corrections."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rulekit.disk.cells import unguard
from rulekit.disk.columns import cell_text, is_true, reads_as
from rulekit.disk.paths import format_of
from rulekit.errors import RulekitError
from rulekit.files.added import value_of
from rulekit.files.edited import Row, by_review, own_columns, split_rows, unguarded
from rulekit.files.placing import MisalignedError, Stated, kind_named, place, polarity_named
from rulekit.files.rows import LONGEST_REPEATED
from rulekit.files.tables import tables
from rulekit.graph.fields import FINDING_KEYS, REVIEW_KEYS

Record = dict[str, Any]
"""A result as JSON values, which is how large numbers of them are read fastest."""
ADVICE = "Give a file that 'rulekit extract -o' wrote"
_ROLES = ("aspect", "opinion")
_JSON = ("comparisons", "ratings", "columns")


def _rows(file: Path) -> Iterator[Row]:
    found: Iterable[tuple[Sequence[str], Iterable[dict[str, str]]]]
    if format_of(file) == ".parquet":
        from rulekit.files.readers import parquet_rows

        cells = ({k: cell_text(v) for k, v in row.items()} for row in parquet_rows(file))
        found = [(list(row), cells) for row in [next(parquet_rows(file), None)] if row]
    else:
        found = ((t.names, unguarded(file, t.rows)) for t in tables(file, "opinion"))
    count = 0
    for names, rows in found:
        columns = own_columns(names)
        for needed in ("aspect", "opinion", "polarity", "text"):
            if needed not in columns.values():
                raise RulekitError(f"{file} has no column '{needed}'. {ADVICE}.")
        judged = "sentiment" in columns.values()
        for row in split_rows(rows, columns):
            own = row.own
            bare = not judged and own["id"] and not reads_as("total", own["id"])
            # Any other row is a total, or a note below the table.
            if row.has_finding or own["text"] or own["sentiment"] or own["error"] or bare:
                count += 1
                fields = {unguard(name): cell for name, cell in row.fields.items()}
                yield Row(count, own, fields, row.added)


def table_records(file: Path) -> Iterator[Record]:
    """The records, in the order of their first rows."""
    reviews = [
        (text, rows)
        for (_, text), same in by_review(_rows(file), str(file)).items()
        for rows in _told_apart(sorted(same, key=lambda row: row.number))
    ]
    for text, rows in sorted(reviews, key=lambda review: review[1][0].number):
        try:
            yield _record(text, rows)
        except ValueError as error:
            raise RulekitError(f"{file}, id {rows[0].own['id']}: {error}") from None


def _finding(row: Row) -> tuple[str, ...]:
    return tuple(row.own[name] for name in (*_ROLES, "aspect_start", "opinion_start", "polarity"))


def _told_apart(rows: list[Row]) -> Iterable[list[Row]]:
    """Reviews from several files may share both id and text. Their findings then repeat."""
    if len(set(map(_finding, rows))) == len(rows):
        return [rows]
    seen: Counter[object] = Counter()
    reviews: dict[object, list[Row]] = {}
    for row in rows:
        fields = tuple(cell * (len(cell) <= LONGEST_REPEATED) for cell in row.fields.values())
        seen[fields, _finding(row)] += 1
        reviews.setdefault((fields, seen[fields, _finding(row)]), []).append(row)
    return reviews.values()


def _record(text: str, rows: Sequence[Row]) -> Record:
    def first(name: str) -> str:
        return next((row.own[name] for row in rows if row.own[name]), "")

    record = {
        "id": first("id") or str(rows[0].number),
        "text": text,
        "fields": {n: next(filter(None, (r.fields[n] for r in rows)), "") for n in rows[0].fields},
        "opinions": [_opinion(text, row) for row in rows if row.has_finding],
        "comparisons": [],
        "sentiment": {
            "label": first("sentiment").strip() or "neutral",
            "score": number_in(first("sentiment_score")),
        },
    }
    record |= {name: first(name) for name in ("language", "error") if first(name)}
    record |= {name: json.loads(first(name)) for name in _JSON if first(name)}
    return _with_added(record, "review", rows)


def _with_added(item: Record, whose: str, rows: Iterable[Row]) -> Record:
    for row in rows:
        for (of, name), cell in row.added.items():
            if of == whose and cell and name not in FINDING_KEYS and name not in REVIEW_KEYS:
                item.setdefault(name, value_of(cell))
    return item


def number_in(cell: object, empty: float = 0.0) -> float:
    """A score or confidence, as any spreadsheet or editor writes it."""
    text = "" if cell is None else str(cell).strip()
    with suppress(ValueError):
        number = float(text.replace(",", ".").replace("\u2212", "-")) if text else empty
        if math.isfinite(number):
            return number
    raise ValueError(f"'{text}' is not a number")


def span_in(text: str, span: Stated, end: int | None = None, near: int = 0) -> Record:
    """Words that a person put in the place of the text's own keep that place, or lie ``near``."""
    try:
        if found := place(text, span, near):
            return {"text": text[found.start : found.end], **found._asdict()}
    except MisalignedError:
        pass
    if span.start is not None and end is not None and 0 <= span.start <= end <= len(text):
        return {"text": span.words, "start": span.start, "end": end}
    return {"text": span.words, "start": near, "end": near}


def _opinion(text: str, row: Row) -> Record:
    own, near = row.own, 0
    spans: Record = dict.fromkeys(_ROLES)
    for role in reversed(_ROLES):
        if span := row.span(role):
            spans[role] = span_in(text, Stated(*span), row.offset(f"{role}_end"), near)
            near = spans[role]["start"]
    evidence = (item.partition(" ") for item in own["evidence"].split("; ") if item)
    opinion = spans | {
        "polarity": polarity_named(own["polarity"]) or "neutral",
        "score": number_in(own["score"]),
        "negated": is_true(own["negated"]),
        "confidence": number_in(own["confidence"], 1.0),
        "evidence": [{"source": source, "name": name} for source, _, name in evidence],
        "kind": kind_named(own["kind"]) or ("judgement" if spans["opinion"] else "mention"),
        "topic": own["topic"].strip() or None,
        "other": is_true(own["other"]),
        "column": own["column"] or None,
    }
    return _with_added(opinion, "finding", [row])
