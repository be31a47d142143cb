"""Reading back what ``extract`` wrote."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from rulekit.errors import RulekitError
from rulekit.files.cells import unguard
from rulekit.files.columns import ERROR, cell_text, is_named
from rulekit.files.inputs import Paths, as_paths
from rulekit.files.paths import files_in, format_of
from rulekit.files.rows import COLUMNS
from rulekit.files.tables import tables
from rulekit.files.text import STDIN, open_text
from rulekit.gold.placing import Stated, place, polarity_named
from rulekit.records import Result

Record = dict[str, Any]
"""A result as JSON values, which is how large numbers of them are read fastest."""
Results = Paths | Iterable[Result]
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
_KEYS = ("id", "text", "fields", "opinions", "comparisons", "sentiment")
_ADVICE = "Give a file that 'rulekit extract -o' wrote"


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
        yield from _from_rows(file) if format_of(file) in _TABLES else _from_lines(file)


def read_results(paths: Paths) -> Iterator[Result]:
    """The results in files that ``extract`` wrote."""
    return map(Result.from_dict, read_records(paths))


def _from_lines(file: Path) -> Iterator[Record]:
    with open_text(file) as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    record = json.loads(line)
                    if not isinstance(record, dict) or not all(key in record for key in _KEYS):
                        raise ValueError(f"a record has {', '.join(_KEYS)}")
                    yield record
            except ValueError as error:
                raise RulekitError(f"{file}:{number}: not a record ({error}). {_ADVICE}.") from None


def _rows(file: Path) -> Iterator[dict[str, str]]:
    if format_of(file) == ".parquet":
        from rulekit.files.readers import parquet_rows

        return ({k: cell_text(v) for k, v in row.items()} for row in parquet_rows(file))
    rows = (row for table in tables(file, "opinion") for row in table.rows)
    plain = str if format_of(file) == ".xlsx" else unguard
    return ({plain(name): plain(cell) for name, cell in row.items()} for row in rows)


def _from_rows(file: Path) -> Iterable[Record]:
    """Rows may be in any order. One that was added without its text goes by its id."""
    records: dict[tuple[str, str], Record] = {}
    texts: dict[str, str] = {}
    for written in _rows(file):
        if ERROR in written:
            raise RulekitError(written[ERROR])
        row = {_column(name): cell for name, cell in written.items()}
        try:
            found = row["aspect"].strip() or row["opinion"].strip()
            if not (found or row["text"] or row["sentiment"] or row["error"]):
                continue  # a total, or a note below the table
            earlier = texts.get(row["id"], "") if found else ""
            row["text"] = texts[row["id"]] = row["text"] or earlier
            if (key := (row["id"], row["text"])) not in records:
                records[key] = _record(row)
            records[key]["opinions"] += [_opinion(row)] if found else []
            records[key] |= {
                k: json.loads(row[k]) for k in ("comparisons", "ratings") if row.get(k)
            }
        except KeyError as error:
            raise RulekitError(f"{file} has no column {error}. {_ADVICE}.") from None
        except ValueError as error:
            raise RulekitError(f"{file}, id {row['id']}: {error}") from None
    return records.values()


@cache
def _column(name: str) -> str:
    return next((column for column in COLUMNS if is_named(name, column)), name)


def _record(row: Mapping[str, str]) -> Record:
    label = row["sentiment"].strip() or "neutral"
    return {
        "id": row["id"],
        "text": row["text"],
        "fields": {k.removeprefix("fields."): v for k, v in row.items() if k not in COLUMNS},
        "opinions": [],
        "comparisons": [],
        "sentiment": {"label": label, "score": _number(row["sentiment_score"])},
        **{key: row[key] for key in ("language", "error") if row[key]},
    }


def _number(cell: str, empty: float = 0.0) -> float:
    return float(cell.replace(",", ".").replace("\u2212", "-")) if cell else empty


def _opinion(row: Mapping[str, str]) -> Record:
    spans: Record = dict.fromkeys(("aspect", "opinion"))
    for role in spans:
        if found := place(row["text"], Stated(row[role], int(_number(row[f"{role}_start"])))):
            spans[role] = {"text": row["text"][found.start : found.end], **found._asdict()}
    evidence = (item.partition(" ") for item in row["evidence"].split("; ") if item)
    return spans | {
        "polarity": polarity_named(row["polarity"]) or "neutral",
        "score": _number(row["score"]),
        "negated": row["negated"].casefold() == "true",
        "confidence": _number(row["confidence"], 1.0),
        "evidence": [{"source": source, "name": name} for source, _, name in evidence],
    }
