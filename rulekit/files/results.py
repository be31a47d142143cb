"""Reading back what ``extract`` wrote."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rulekit.disk.paths import files_in, format_of
from rulekit.disk.text import STDIN, open_text
from rulekit.errors import RulekitError
from rulekit.files.inputs import Paths, as_paths
from rulekit.files.placing import Stated, polarity_named
from rulekit.files.tabled import ADVICE, number_in, span_in, table_records
from rulekit.files.tabled import Record as Record
from rulekit.graph import POLARITIES
from rulekit.records import Result

Results = Paths | Iterable[Result]
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
_KEYS = {"text": str, "fields": dict, "opinions": list, "comparisons": list, "sentiment": dict}
_SPANS = ("aspect", "opinion", "subject", "object", "feature", "comparing_word", "preferred")


def result_files(results: Results) -> list[Path]:
    """The files that are named; none for results in memory."""
    named = isinstance(results, str | os.PathLike) or (
        isinstance(results, list | tuple) and not any(isinstance(r, Result) for r in results)
    )
    paths = as_paths(results) if named else []  # type: ignore[arg-type]
    suffixes = (".jsonl", ".ndjson", *_TABLES)
    return [f for p in paths for f in ([p] if p == STDIN else files_in(p, suffixes, "results"))]


def read_records(results: Results) -> Iterator[Record]:
    """The records in files of any of ``extract``'s formats but CoNLL-U, or those of results."""
    if not (files := result_files(results)):
        yield from (result.to_dict() for result in results)  # type: ignore[union-attr]
    for file in files:
        yield from table_records(file) if format_of(file) in _TABLES else _from_lines(file)


def read_results(paths: Paths) -> Iterator[Result]:
    """The results in files that ``extract`` wrote."""
    for file in result_files(paths):
        for record in read_records(file):
            try:
                yield Result.from_dict(record)
            except (TypeError, KeyError, AttributeError, ValueError) as error:
                raise RulekitError(
                    f"{file}, id {record['id']}: not a record ({error}). {ADVICE}."
                ) from None


def _from_lines(file: Path) -> Iterator[Record]:
    with open_text(file) as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line := line.strip().lstrip("\ufeff"):
                    yield _checked(json.loads(line))
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
                cause = f"it lacks {error}" if isinstance(error, KeyError) else error
                raise RulekitError(f"{file}:{number}: not a record ({cause}). {ADVICE}.") from None


def _checked(record: Any) -> Record:
    """A record with what earlier versions, or a person's edit, left out."""
    if not isinstance(record, dict) or "id" not in record:
        raise ValueError(f"a record has id, {', '.join(_KEYS)}")
    for key, kind in _KEYS.items():
        if not isinstance(record[key], kind):
            raise ValueError(f"'{key}' is no {kind.__name__}")
    _read_numbers(record["sentiment"], "score")
    for finding in record["comparisons"]:
        _place_spans(finding, record["text"], _SPANS[2:])
    for at, found in enumerate(record["opinions"]):
        _place_spans(found, record["text"], _SPANS[:2])
        _read_numbers(found, "score", "confidence")
        if found["polarity"] not in POLARITIES:
            found["polarity"] = polarity_named(found["polarity"]) or "neutral"
        if "column" not in found or "confidence" not in found:
            record["opinions"][at] = found | {k: v for k, v in _usual(found) if k not in found}
    return record


def _read_numbers(part: Record, *names: str) -> None:
    for name in names:
        if not isinstance(value := part.get(name, 0.0), float) or not math.isfinite(value):
            part[name] = number_in(value, float(name == "confidence"))


def _usual(opinion: Record) -> Iterable[tuple[str, object]]:
    return {
        "score": 0.0,
        "negated": False,
        "confidence": 1.0,
        "evidence": [],
        "kind": "judgement" if opinion["opinion"] else "mention",
        "topic": None,
        "other": False,
        "column": None,
    }.items()


def _place_spans(finding: Record, text: str, roles: Iterable[str]) -> None:
    for role in roles:
        if (span := finding.setdefault(role, None)) is not None:
            span = {"text": span} if isinstance(span, str) else span
            start, end = (
                n if isinstance(n := span.get(k), int) else None for k in ("start", "end")
            )
            if start is None or end is None or text[start:end] != span["text"]:
                finding[role] = span_in(text, Stated(span["text"].strip(), start), end)
