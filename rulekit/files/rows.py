"""Results as a table with one row for each opinion."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from rulekit.disk.columns import is_named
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


def opinion_rows(results: Iterable[Result]) -> tuple[list[str], Iterator[list[Any]]]:
    """The header and the rows. A review with no opinion has one row; kept fields come last.

    Comparisons, ratings and columns stand as JSON in a review's first row. A text or field of
    more than ``LONGEST_REPEATED`` characters stands only there, or size would grow as its square.
    """
    results = iter(results)
    first = next(results, None)
    kept = list(first.fields) if first else []
    header = [
        *COLUMNS,
        *(
            f"fields.{name}" if any(is_named(name, column) for column in COLUMNS) else name
            for name in kept
        ),
    ]

    def rows() -> Iterator[list[Any]]:
        for result in chain([first] if first else [], results):
            sentiment = result.sentiment
            judged = not (result.error or result.language)
            overall = [sentiment.label, sentiment.score] if judged else [None, None]
            fields = [_field(result.fields.get(name)) for name in kept]
            has_more = result.comparisons or result.ratings or result.columns
            record = replace(result, opinions=[]).to_dict() if has_more else {}
            once = [_field(record.get(name) or None) for name in _ONCE]
            start = [*overall, result.text, result.language, result.error]
            rest = [*start, *once, *fields]
            later = list(map(_if_short, [*start, *[None] * len(once), *fields]))
            for cells in map(_cells, result.opinions) if result.opinions else [_NO_OPINION]:
                yield [result.id, *cells, *rest]
                rest = later

    return header, rows()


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
