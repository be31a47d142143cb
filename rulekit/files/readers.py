"""The bundled readers of reviews."""

import json
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from rulekit.disk.columns import ERROR
from rulekit.disk.headers import filled, looks_like_data
from rulekit.disk.text import STDIN, open_bytes, open_text
from rulekit.errors import RulekitError
from rulekit.files.formats import Reader, ReadOptions
from rulekit.files.nested import DEEPEST, Finder, depth, flat
from rulekit.files.reviews import reviews_from
from rulekit.files.semeval import sentences
from rulekit.files.tables import Headed, delimited, sheets
from rulekit.graph.conllu import read_documents
from rulekit.records import Column, Review

_TOO_DEEP = f"it is nested over {DEEPEST} deep"


def _tabled(found: Iterable[Headed], options: ReadOptions) -> Iterator[Review]:
    for (source, names, rows), header, labels in found:
        if not options.text_columns and looks_like_data(header):
            raise RulekitError(
                f"{source}: the first row ('{max(filled(header), key=len)[:60]}') looks like a "
                "review, not a header. Add a header row, or give that name with --text-column if "
                "it is one. For one review a line, give --input-format txt."
            )
        yield from reviews_from(rows, options, source, names, labels)


def _delimited(file: Path, options: ReadOptions) -> Iterator[Review]:
    return _tabled(delimited(file, options.text_columns, options.encoding), options)


def _workbook(file: Path, options: ReadOptions) -> Iterator[Review]:
    return _tabled(sheets(file, options.text_columns), options)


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


def _json_lines(file: Path, options: ReadOptions) -> Iterator[Review]:
    if file.is_file():
        with open_text(file, options.encoding) as text:
            start = text.read(100).lstrip()
        if start.startswith(("[", "{\n", "{\r")):
            return _json(file, options)
    finder = Finder(options.text_columns)

    def rows() -> Iterator[dict[str, Any]]:
        with open_text(file, options.encoding) as lines:
            for number, line in enumerate(lines, 1):
                if not (line := line.strip().lstrip("\ufeff")):
                    continue
                try:
                    value = json.loads(line, strict=False, parse_constant=lambda _: None)
                    if line.count("[") + line.count("{") > DEEPEST and depth(value) > DEEPEST:
                        raise RecursionError
                except (ValueError, RecursionError) as error:
                    cause = error if isinstance(error, ValueError) else _TOO_DEEP
                    yield {ERROR: f"{file}:{number}: not a line of JSON: {cause}"}
                else:
                    yield from finder.rows(value)

    return reviews_from(rows(), options, str(file))


class _Utf8:
    """Text as the bytes that ijson reads."""

    def __init__(self, text: Any) -> None:
        self.read = lambda size: text.read(size).encode(errors="replace")


def _json(file: Path, options: ReadOptions) -> Iterator[Review]:
    import ijson

    def rows() -> Iterator[dict[str, Any]]:
        with open_text(file, options.encoding) as text:
            events = ijson.basic_parse(_Utf8(text), multiple_values=True)
            try:
                yield from Finder(options.text_columns).streamed(events)
            except RecursionError:
                raise RulekitError(f"{file} cannot be read: {_TOO_DEEP}.") from None
            except (ijson.JSONError, ValueError) as error:
                cause = " Near: ".join(line.strip() for line in str(error).splitlines()[:2])
                raise RulekitError(f"{file} is not valid JSON: {cause}") from error

    return reviews_from(rows(), options, str(file))


def parquet_rows(file: Path) -> Iterator[dict[str, Any]]:
    """The rows that are not empty, with nested columns as they are."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with open_bytes(file) as stream:
        try:
            table = pq.ParquetFile(BytesIO(stream.read()) if file == STDIN else stream)
            for batch in table.iter_batches(1024):
                for row in batch.to_pylist():
                    if any(value is not None for value in flat(row).values()):
                        yield {name: None if cell != cell else cell for name, cell in row.items()}
        except (pa.ArrowException, OSError) as error:
            raise RulekitError(f"{file} is not a readable Parquet file: {error}") from error


def _parquet(file: Path, options: ReadOptions) -> Iterator[Review]:
    finder = Finder(options.text_columns)
    rows = (row for value in parquet_rows(file) for row in finder.rows(value))
    return reviews_from(rows, options, str(file))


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
        for review_id, graph, noted in read_documents(lines, str(file)):
            error = _UNPARSED if "_" in graph.deprel else None
            columns = [Column(*column) for column in noted]
            yield Review(graph.text, review_id, graph=graph, error=error, columns=columns)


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
