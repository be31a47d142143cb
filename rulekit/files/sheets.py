"""Writing tables so that a spreadsheet shows text as text."""

import codecs
import datetime as dt
import re
import shutil
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from rulekit.disk.cells import guard
from rulekit.messages import warn

SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767
"""What a cell holds, in units of UTF-16. An emoji takes two."""
Sheet = tuple[Sequence[str], Iterable[list[Any]]]
"""A header and rows."""


def write_delimited(sheet: Sheet, stream: BinaryIO, delimiter: str) -> None:
    header, rows = sheet
    # Much of Europe's Excel splits CSV at semicolons, and the csv module cannot quote for those.
    quoted = re.compile('["\r\n\t]' if delimiter == "\t" else '["\r\n\t,;]').search

    def written(cell: object) -> str:
        if not isinstance(cell, str):
            return "" if cell is None else str(cell)
        text = guard(cell)
        return '"' + text.replace('"', '""') + '"' if quoted(text) else text

    stream.write(codecs.BOM_UTF8)  # without it, Excel does not take a file for UTF-8
    for row in chain([header], rows):
        stream.write(f"{delimiter.join(map(written, row))}\r\n".encode(errors="replace"))


def whole(cell: Any) -> Any:
    """Without halves of surrogate pairs, which only JSON can hold."""
    return cell.encode(errors="replace").decode() if isinstance(cell, str) else cell


def write_sheets(sheets: Mapping[str, Sheet], stream: BinaryIO, most: int = SHEET_ROWS) -> None:
    """Rows past a sheet's limit go to further sheets, and text past a cell's to the row's end."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        # A ZIP file is written with seeks, which neither a pipe nor a file opened with >> obeys.
        packed = Path(scratch, "book.xlsx")
        book = xlsxwriter.Workbook(packed, options)
        book.set_properties({"created": dt.datetime(2000, 1, 1)})  # so that bytes repeat
        continued = sum(_fill(book, name, sheet, most) for name, sheet in sheets.items())
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with packed.open("rb") as whole_book:
            shutil.copyfileobj(whole_book, stream)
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
            _write_text(sheet, 0, column, whole(title), bold)
        return sheet

    sheet, line, continued = new_sheet(), 0, 0
    for row in rows:
        line += 1
        if line == most:
            sheet, line = new_sheet(), 1
        cells = _split(row)
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                _write_text(sheet, line, column, cell)
            elif cell is not None:
                sheet.write(line, column, cell)
        continued += len(cells) > len(row)
    return continued


def _write_text(sheet: Any, line: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its XML
        sheet.write_rich_string(line, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(line, column, text, *style)


def _is_full(text: str) -> bool:
    """Whether another character might not fit in the cell."""
    return len(text) >= CELL_UNITS // 2 and _units(text) >= CELL_UNITS - 1


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _split(row: Iterable[Any]) -> list[Any]:
    """Each full cell goes on in the next free one after the row's end, even if with nothing."""
    cells = list(map(whole, row))
    for column, cell in enumerate(cells):  # the list grows by what does not fit
        if isinstance(cell, str) and _is_full(cell):
            units = cell[:CELL_UNITS].encode("utf-16-le")[: 2 * CELL_UNITS]
            cells[column] = fitting = units.decode("utf-16-le", "ignore")
            cells.append(cell[len(fitting) :])
    return cells


def rejoined(cells: Sequence[str], width: int) -> list[str]:
    """A row that ``write_sheets`` wrote under ``width`` names, with its long texts whole again."""
    row = list(cells[:width])
    waiting = deque(column for column, cell in enumerate(row) if _is_full(cell))
    for rest in cells[width:]:
        if not waiting:
            break
        row[column := waiting.popleft()] += rest
        if _is_full(rest):
            waiting.append(column)
    return row
