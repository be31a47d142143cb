"""Results as a table with one row for each opinion."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from rulekit.disk.columns import is_named
from rulekit.files.added import cell_of, column_of, field_in
from rulekit.graph import Field
from rulekit.records import Opinion, Result

COLUMNS: dict[str, type] = {
    "id": str,
    "aspect": str,
    "opinion": str,
    "polarity": str,
    "kind": str,
    "topic": str,
    "other": bool,
    "column": str,
    "score": float,
    "negated": bool,
    "confidence": float,
    "evidence": str,
    "aspect_start": int,
    "aspect_end": int,
    "opinion_start": int,
    "opinion_end": int,
    "sentiment": str,
    "sentiment_score": float,
    "text": str,
    "language": str,
    "error": str,
    "comparisons": str,
    "ratings": str,
    "columns": str,
}
ADDED = ("kind", "topic", "other", "column", "columns")
"""The columns that tables of version 0.1 lack. There, one of these names is a kept field."""
LONGEST_REPEATED = 5_000
_ONCE = ("comparisons", "ratings", "columns")
_NO_OPINION = [None] * (list(COLUMNS).index("sentiment") - 1)


def column_types(fields: Sequence[Field] = ()) -> dict[str, type]:
    """rulekit's own columns and those of the fields, each with the type of its cells."""
    return COLUMNS | {column_of(f): str if f.type in (list, dict) else f.type for f in fields}


def opinion_rows(
    results: Iterable[Result], fields: Sequence[Field] = (), cell: Callable[[Any], Any] = cell_of
) -> tuple[list[str], Iterator[list[Any]]]:
    """The header and the rows. A review with no opinion has one row; kept fields come last.

    Comparisons, columns and a review's fields that are lists or dicts stand as JSON in its first
    row. A text of more than ``LONGEST_REPEATED`` characters stands only there too, or size would
    grow as its square. ``cell`` turns the value of a declared field into a cell.
    """
    results = iter(results)
    first = next(results, None)
    kept = list(first.fields) if first else []
    of_finding = [field for field in fields if field.of == "finding"]
    of_review = [f for f in fields if f.of == "review" and column_of(f) not in COLUMNS]
    header = [
        *COLUMNS,
        *map(column_of, (*of_finding, *of_review)),
        *(f"fields.{name}" if _is_taken(name) else name for name in kept),
    ]

    def rows() -> Iterator[list[Any]]:
        for result in chain([first] if first else [], results):
            sentiment = result.sentiment
            judged = not (result.error or result.language)
            overall = [sentiment.label, sentiment.score] if judged else [None, None]
            has_more = result.comparisons or result.extra or result.columns
            record = replace(result, opinions=[]).to_dict() if has_more else {}
            start = [*overall, result.text, result.language, result.error]
            before = [*start, *(_field(record.get(name) or None) for name in _ONCE)]
            values = [result.extra.get(field.name) for field in of_review]
            copied = [_field(result.fields.get(name)) for name in kept]
            after = [*map(cell, values), *copied]
            repeated = [None if isinstance(v, list | dict) else cell(v) for v in values]
            opinions: Sequence[Opinion | None] = result.opinions or [None]
            for number, opinion in enumerate(opinions):
                if number == 1:
                    before = [*map(_if_short, start), *[None] * len(_ONCE)]
                    after = list(map(_if_short, [*repeated, *copied]))
                own = [opinion and cell(opinion.extra.get(field.name)) for field in of_finding]
                cells = _cells(opinion) if opinion else _NO_OPINION
                yield [result.id, *cells, *before, *own, *after]

    return header, rows()


def _is_taken(name: str) -> bool:
    return any(is_named(name, column) for column in COLUMNS) or field_in(name) is not None


def _if_short(cell: object) -> object:
    return None if isinstance(cell, str) and len(cell) > LONGEST_REPEATED else cell


def _field(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _cells(opinion: Opinion) -> list[Any]:
    spans = (opinion.aspect, opinion.opinion)
    return [
        *(span and span.text for span in spans),
        opinion.polarity,
        opinion.kind,
        opinion.topic,
        opinion.other,
        opinion.column,
        opinion.score,
        opinion.negated,
        opinion.confidence,
        "; ".join(f"{item.source} {item.name}" for item in opinion.evidence),
        *(
            offset
            for span in spans
            for offset in ((span.start, span.end) if span else (None, None))
        ),
    ]
