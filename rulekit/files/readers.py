"""The bundled readers of reviews."""

import json
from collections.abc import Iterator, Mapping
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

from rulekit.errors import RulekitError
from rulekit.files.columns import ERROR, is_named, review_rank, reviews_from
from rulekit.files.formats import Reader, ReadOptions
from rulekit.files.semeval import sentences
from rulekit.files.tables import delimited, sheets
from rulekit.files.text import STDIN, open_bytes, open_text
from rulekit.graph import read_conllu
from rulekit.records import Review


def _delimited(file: Path, options: ReadOptions) -> Iterator[Review]:
    for table in delimited(file, options.text_column, options.encoding):
        yield from reviews_from(table.rows, options, table.source, table.names)


def _workbook(file: Path, options: ReadOptions) -> Iterator[Review]:
    for table in sheets(file, options.text_column):
        yield from reviews_from(table.rows, options, table.source, table.names)


def _no_columns(file: Path, options: ReadOptions) -> None:
    for name in set(options.keep) - {"*"}:
        raise RulekitError(
            f"{file} has no columns, so '{name}' cannot be kept. If it is a table, say so with "
            "--input-format."
        )


def _lines(file: Path, options: ReadOptions) -> Iterator[Review]:
    _no_columns(file, options)
    with open_text(file, options.encoding) as lines:
        blank = 0
        for line in lines:
            text = line.rstrip("\r\n")
            if text.strip():
                # A blank line is a review with empty text, so that ids are line numbers.
                yield from (Review("") for _ in range(blank))
                yield Review(text)
            blank = 0 if text.strip() else blank + 1


def _flat(value: Any, prefix: str = "") -> dict[str, Any]:
    """Nested objects as one row, whose names are dotted paths."""
    if not isinstance(value, Mapping):
        return {prefix.rstrip(".") or "text": value}
    row: dict[str, Any] = {}
    for name, inner in value.items():
        row |= _flat(inner, f"{prefix}{name}.")
    return row


def _json_lines(file: Path, options: ReadOptions) -> Iterator[Review]:
    if file.is_file():
        with open_text(file, options.encoding) as text:
            if text.read(100).lstrip().startswith("["):
                return _json(file, options)

    def rows() -> Iterator[dict[str, Any]]:
        with open_text(file, options.encoding) as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        text = line.lstrip("\ufeff")
                        yield _flat(json.loads(text, strict=False, parse_constant=lambda _: None))
                except (ValueError, RecursionError) as error:
                    yield {ERROR: f"{file}:{number}: not a line of JSON: {error}"}

    return reviews_from(rows(), options, str(file))


class _Utf8:
    """Text as the bytes that ijson reads."""

    def __init__(self, text: Any) -> None:
        self.read = lambda size: text.read(size).encode(errors="replace")


def _json(file: Path, options: ReadOptions) -> Iterator[Review]:
    import ijson

    def rows() -> Iterator[dict[str, Any]]:
        with open_text(file, options.encoding) as text:
            events = ijson.parse(_Utf8(text), use_float=True, multiple_values=True)
            try:
                prefix, seen = _list_of_rows(events, options)
                for item in ijson.items(chain(seen, events), prefix):
                    yield _flat(item, name_prefix(prefix))
            except ijson.JSONError as error:
                cause = str(error).splitlines()[0]
                raise RulekitError(f"{file} is not valid JSON: {cause}") from error

    def name_prefix(prefix: str) -> str:
        """A path may start at the top of the file, or at a row."""
        above = prefix.removesuffix("item")
        return above if (options.text_column or "").startswith(above) else ""

    return reviews_from(rows(), options, str(file))


def _list_of_rows(events: Iterator[Any], options: ReadOptions) -> tuple[str, list[Any]]:
    """Where the rows are: the top list, a list of reviews in the top object, or the top objects."""
    wanted = (options.text_column or "").rpartition(".")[2]
    seen: list[Any] = []
    for event in events:
        seen.append(event)
        prefix, kind, value = event
        if prefix == "" and kind in ("start_array", "end_map"):
            return ("item" if kind == "start_array" else ""), seen
        if kind == "map_key" and (is_named(value, wanted) if wanted else review_rank(value) > 0):
            above, found, _ = f"{prefix}.".partition(".item.")
            if found:
                return f"{above}.item", seen
    return "", seen


def parquet_rows(file: Path) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with open_bytes(file) as stream:
        try:
            table = pq.ParquetFile(BytesIO(stream.read()) if file == STDIN else stream)
            for batch in table.iter_batches(1024):
                for row in map(_flat, batch.to_pylist()):
                    if any(value is not None for value in row.values()):
                        yield {name: None if cell != cell else cell for name, cell in row.items()}
        except pa.ArrowException as error:
            raise RulekitError(f"{file} is not a readable Parquet file: {error}") from error


def _parquet(file: Path, options: ReadOptions) -> Iterator[Review]:
    return reviews_from(parquet_rows(file), options, str(file))


def _semeval(file: Path, options: ReadOptions) -> Iterator[Review]:
    _no_columns(file, options)
    found = False
    for sentence in sentences(file):
        found = True
        yield Review(sentence.findtext("text") or "", sentence.get("id"))
    if not found:
        raise RulekitError(f"{file} has no <sentence> elements. Only SemEval's XML is read.")


def _conllu(file: Path, options: ReadOptions) -> Iterator[Review]:
    _no_columns(file, options)
    with open_text(file, options.encoding) as lines:
        for review_id, graph in read_conllu(lines, str(file)):
            bare = "_" in graph.deprel
            yield Review(graph.text, review_id, graph=graph, error=_UNPARSED if bare else None)


_UNPARSED = "the CoNLL-U has no dependency relations; parse it, or give the raw text"

READERS: dict[str, Reader] = {
    ".conllu": _conllu,
    ".csv": _delimited,
    ".json": _json,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".parquet": _parquet,
    ".tsv": _delimited,
    ".txt": _lines,
    ".xlsx": _workbook,
    ".xml": _semeval,
}
