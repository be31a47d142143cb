"""The bundled writers of results."""

import csv
import datetime as dt
import io
from collections.abc import Iterable
from functools import partial
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from rulekit.files.cells import guard
from rulekit.files.formats import Writer
from rulekit.files.rows import COLUMNS, opinion_rows
from rulekit.messages import warn
from rulekit.records import Result

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767


def write_json_lines(results: Iterable[Result], stream: BinaryIO) -> None:
    stream.writelines(result.to_json() for result in results)


def _delimited(delimiter: str, results: Iterable[Result], stream: BinaryIO) -> None:
    header, rows = opinion_rows(results)
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    text = io.TextIOWrapper(stream, "utf-8-sig", "replace", newline="")
    table = csv.writer(text, delimiter=delimiter)
    table.writerow(map(guard, header))
    table.writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text.detach()


def _whole(cell: Any) -> Any:
    """Without halves of surrogate pairs, which only JSON can hold."""
    return cell.encode(errors="replace").decode() if isinstance(cell, str) else cell


def write_workbook(
    results: Iterable[Result], stream: BinaryIO, sheet_rows: int = SHEET_ROWS
) -> None:
    """Rows past a sheet's limit go to further sheets, and text past a cell's to the row's end."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    header, rows = opinion_rows(results)
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(
            stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        )
        book.set_properties(
            {"created": dt.datetime(2000, 1, 1)}
        )  # the same run gives the same bytes
        bold = book.add_format({"bold": True})

        def new_sheet() -> Any:
            count = len(book.worksheets())
            sheet = book.add_worksheet(f"opinions {count + 1}" if count else "opinions")
            sheet.freeze_panes(1, 0)
            sheet.set_column(1, 2, 22)
            for column, name in enumerate(header):
                sheet.write_string(0, column, name, bold)
            return sheet

        sheet, line, continued = new_sheet(), 0, 0
        for row in rows:
            line += 1
            if line == sheet_rows:
                sheet, line = new_sheet(), 1
            for column, cell in enumerate(row):  # the row grows by what does not fit
                if isinstance(cell, str):
                    sheet.write_string(line, column, _whole(cell[:CELL_CHARACTERS]))
                    if rest := cell[CELL_CHARACTERS:]:
                        row.append(rest)
                elif cell is not None:
                    sheet.write(line, column, cell)
            continued += len(row) > len(header)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if len(book.worksheets()) > 1:
        warn(f"The rows fill {len(book.worksheets())} sheets.")
    if continued:
        warn(f"{continued} row(s) overflow a cell; the text goes on after the last column.")


def _parquet(results: Iterable[Result], stream: BinaryIO) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    header, rows = opinion_rows(results)
    kinds = [COLUMNS.get(name, str) for name in header]
    types = {str: pa.string(), float: pa.float64(), int: pa.int32(), bool: pa.bool_()}
    schema = pa.schema([(name, types[kind]) for name, kind in zip(header, kinds, strict=True)])
    with pq.ParquetWriter(stream, schema) as writer:
        while group := list(islice(rows, 10_000)):
            columns = [
                [None if cell is None else _whole(kind(cell)) for cell in column]
                for kind, column in zip(kinds, zip(*group, strict=True), strict=True)
            ]
            writer.write_table(pa.table(columns, schema=schema))


def _conllu(results: Iterable[Result], stream: BinaryIO) -> None:
    stream.writelines((result.conllu or "").encode(errors="replace") for result in results)


JSON_LINES = Writer(write_json_lines)
WRITERS = {
    ".conllu": Writer(_conllu, needs_conllu=True),
    ".csv": Writer(partial(_delimited, ",")),
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".parquet": Writer(_parquet),
    ".tsv": Writer(partial(_delimited, "\t")),
    ".xlsx": Writer(write_workbook),
}
