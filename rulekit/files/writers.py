"""The bundled writers of results."""

import json
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import BinaryIO

from rulekit.files.formats import Writer
from rulekit.files.rows import COLUMNS, column_types, opinion_rows
from rulekit.files.sheets import SHEET_ROWS, whole, write_delimited, write_sheets
from rulekit.graph import Field
from rulekit.graph.conllu import placed_in_file
from rulekit.records import Result


def write_json_lines(results: Iterable[Result], stream: BinaryIO) -> None:
    stream.writelines(result.to_json() for result in results)


def _delimited(
    delimiter: str, results: Iterable[Result], stream: BinaryIO, fields: Sequence[Field] = ()
) -> None:
    write_delimited(opinion_rows(results, fields), stream, delimiter)


def write_workbook(
    results: Iterable[Result],
    stream: BinaryIO,
    sheet_rows: int = SHEET_ROWS,
    fields: Sequence[Field] = (),
) -> None:
    write_sheets({"opinions": opinion_rows(results, fields)}, stream, sheet_rows)


def _parquet(results: Iterable[Result], stream: BinaryIO, fields: Sequence[Field] = ()) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    header, rows = opinion_rows(results, fields)
    declared = column_types(fields)
    kinds = [declared.get(name, str) for name in header]
    types = {str: pa.string(), float: pa.float64(), int: pa.int32(), bool: pa.bool_()}
    wide = {name for name, kind in declared.items() if kind is int and name not in COLUMNS}
    schema = pa.schema(
        (name, pa.int64() if name in wide else types[kind])
        for name, kind in zip(header, kinds, strict=True)
    )
    with pq.ParquetWriter(stream, schema) as writer:
        while group := list(islice(rows, 10_000)):
            columns = [
                [None if cell is None else whole(kind(cell)) for cell in column]
                for kind, column in zip(kinds, zip(*group, strict=True), strict=True)
            ]
            writer.write_table(pa.table(columns, schema=schema))


def _conllu(results: Iterable[Result], stream: BinaryIO) -> None:
    for place, result in enumerate(results, 1):
        stream.write(placed_in_file(result.conllu or "", place).encode(errors="replace"))


JSON_LINES = Writer(write_json_lines)
WRITERS = {
    ".conllu": Writer(_conllu, needs_conllu=True),
    ".csv": Writer(partial(_delimited, ","), needs_fields=True),
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".parquet": Writer(_parquet, needs_fields=True),
    ".tsv": Writer(partial(_delimited, "\t"), needs_fields=True),
    ".xlsx": Writer(write_workbook, needs_fields=True),
}


def write_lines(writer: Writer, lines: Iterable[bytes], stream: BinaryIO) -> None:
    """Write records, given as JSON Lines, in a writer's format."""
    if writer is JSON_LINES:
        stream.writelines(lines)
    else:
        writer.write((Result.from_dict(json.loads(line)) for line in lines), stream)
