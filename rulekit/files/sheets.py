"""Writing tables so that a spreadsheet shows text as text."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from rulekit.files.cells import guard
from rulekit.messages import warn

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
Sheet = tuple[Sequence[str], Iterable[list[Any]]]
"""A header and rows."""


def write_delimited(sheet: Sheet, stream: BinaryIO, delimiter: str) -> None:
    header, rows = sheet
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    text = io.TextIOWrapper(stream, "utf-8-sig", "replace", newline="")
    table = csv.writer(text, delimiter=delimiter)
    table.writerow(map(guard, header))
    table.writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text.detach()


def whole(cell: Any) -> Any:
    """Without halves of surrogate pairs, which only JSON can hold."""
    return cell.encode(errors="replace").decode() if isinstance(cell, str) else cell


def write_sheets(sheets: Mapping[str, Sheet], stream: BinaryIO, most: int = SHEET_ROWS) -> None:
    """Rows past a sheet's limit go to further sheets, and text past a cell's to the row's end."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(stream, options)
        book.set_properties({"created": dt.datetime(2000, 1, 1)})  # so that bytes repeat
        continued = sum(_fill(book, name, sheet, most) for name, sheet in sheets.items())
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if len(book.worksheets()) > max(len(sheets), 1):
        warn(f"The rows fill {len(book.worksheets())} sheets.")
    if continued:
        warn(f"{continued} row(s) overflow a cell; the text goes on after the last column.")


def _fill(book: Any, name: str, table: Sheet, most: int) -> int:
    """Write one table, and count its rows that overflow."""
    header, rows = table
    bold, before = book.add_format({"bold": True}), len(book.worksheets())

    def new_sheet() -> Any:
        count = len(book.worksheets()) - before
        sheet = book.add_worksheet(f"{name} {count + 1}" if count else name)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 2, 22)
        for column, title in enumerate(header):
            sheet.write_string(0, column, whole(title), bold)
        return sheet

    sheet, line, continued = new_sheet(), 0, 0
    for row in rows:
        line += 1
        if line == most:
            sheet, line = new_sheet(), 1
        for column, cell in enumerate(row):  # the row grows by what does not fit
            if isinstance(cell, str):
                sheet.write_string(line, column, whole(cell[:CELL_CHARACTERS]))
                if rest := cell[CELL_CHARACTERS:]:
                    row.append(rest)
            elif cell is not None:
                sheet.write(line, column, cell)
        continued += len(row) > len(header)
    return continued
