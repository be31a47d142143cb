"""Reading back what ``extract`` wrote."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from rulekit.errors import RulekitError
from rulekit.files.cells import unguard
from rulekit.files.columns import ERROR, cell_text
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


def _from_rows(file: Path) -> Iterator[Record]:
    for _, group in groupby(_rows(file), lambda row: (row.get("id"), row.get("text"))):
        rows = list(group)
        first = rows[0]
        try:
            if ERROR in first:
                raise RulekitError(first[ERROR])
            once = {k: max(row.get(k, "") for row in rows) for k in ("comparisons", "ratings")}
            yield {
                "id": first["id"],
                "text": first["text"],
                "fields": {
                    k.removeprefix("fields."): v for k, v in first.items() if k not in COLUMNS
                },
                "opinions": [_opinion(row) for row in rows if row["aspect"] or row["opinion"]],
                "comparisons": json.loads(once["comparisons"] or "[]"),
                "sentiment": {
                    "label": first["sentiment"] or "neutral",
                    "score": _number(first["sentiment_score"]),
                },
                **({"ratings": json.loads(once["ratings"])} if once["ratings"] else {}),
                **{key: first[key] for key in ("language", "error") if first[key]},
            }
        except KeyError as error:
            raise RulekitError(f"{file} has no column {error}. {_ADVICE}.") from None
        except ValueError as error:
            raise RulekitError(f"{file}, id {first['id']}: {error}") from None


def _number(cell: str, empty: float = 0.0) -> float:
    return float(cell.replace(",", ".")) if cell else empty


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
