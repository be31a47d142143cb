"""The cells of an XLSX workbook, as they were typed."""

import datetime as dt
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from rulekit.disk.columns import Unsaved, cell_text
from rulekit.disk.delimited import Line
from rulekit.disk.text import open_bytes
from rulekit.errors import RulekitError


@contextmanager
def visible_sheets(file: Path) -> Iterator[list[tuple[str, Iterator[Line]]]]:
    """Each sheet's title and rows."""
    import openpyxl

    with open_bytes(file) as stream:
        data = stream.read()
    with ExitStack() as stack:

        @cache
        def book(*, values: bool) -> Any:
            try:
                with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                    opened = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=values)
            except Exception as error:
                raise RulekitError(
                    f"{file} is not an XLSX workbook, is damaged, or has a password: {error}"
                ) from error
            return stack.enter_context(closing(opened))

        shown = [s.title for s in book(values=True).worksheets if s.sheet_state == "visible"]
        yield [(title, _rows(book, title, f"{file} [{title}]")) for title in shown]


def _cells(book: Any, title: str) -> Iterator[tuple[int, Any]]:
    book[title].reset_dimensions()  # some exports state a wrong size
    rows = enumerate(book[title].iter_rows(), 1)
    while True:
        with warnings.catch_warnings(action="ignore"):  # about extensions, likewise
            row = next(rows, None)
        if row is None:
            return
        yield row


def _rows(book: Callable[..., Any], title: str, source: str) -> Iterator[Line]:
    from openpyxl.cell.read_only import EMPTY_CELL

    formulas = None
    try:
        for number, row in _cells(book(values=True), title):
            cells = [_shown(cell.value, cell.number_format) for cell in row]
            # A formula that was never worked out looks empty, until the sheet is read for formulas.
            if empty := [
                at
                for at, cell in enumerate(row)
                if cell.value is None and cell is not EMPTY_CELL and cell.data_type == "n"
            ]:
                formulas = formulas or _cells(book(values=False), title)
                typed = next(other for line, other in formulas if line == number)
                for at in empty:
                    cells[at] = Unsaved() if typed[at].data_type == "f" else ""
            yield Line(number, cells)
    except Exception as error:
        raise RulekitError(
            f"{source} is damaged ({error}). Export it again, or open and save it."
        ) from error


def _shown(value: object, number_format: str | None) -> str:
    """A cell as it was typed: 4 in the format ``000`` is ``004``."""
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F]|005F)_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    text = cell_text(value)
    padded = text and number_format and set(number_format) == {"0"}
    return text.zfill(len(number_format or "")) if padded else text
