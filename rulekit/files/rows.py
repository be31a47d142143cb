"""Results as a table with one row for each opinion."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from rulekit.files.columns import is_named
from rulekit.records import Opinion, Result

COLUMNS: dict[str, type] = {
    "id": str,
    "aspect": str,
    "opinion": str,
    "polarity": str,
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
}


def opinion_rows(results: Iterable[Result]) -> tuple[list[str], Iterator[list[Any]]]:
    """The header and the rows. A review with no opinion has one row; kept fields come last.

    Comparisons and ratings stand as JSON in a review's first row.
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
            rest = [*overall, result.text, result.language, result.error]
            fields = [_field(result.fields.get(name)) for name in kept]
            record = result.to_dict() if result.comparisons or result.ratings else {}
            once = [_field(record.get(name) or None) for name in ("comparisons", "ratings")]
            for cells in map(_cells, result.opinions) if result.opinions else [[None] * 11]:
                yield [result.id, *cells, *rest, *once, *fields]
                once = [None, None]

    return header, rows()


def _field(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _cells(opinion: Opinion) -> list[Any]:
    spans = (opinion.aspect, opinion.opinion)
    return [
        *(span and span.text for span in spans),
        opinion.polarity,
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
