"""Tables whose header has to be found: delimited text and spreadsheets."""

import csv
import datetime as dt
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from io import BytesIO
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

from rulekit.errors import RulekitError
from rulekit.files.columns import ERROR, SAMPLE, cell_text, names_review
from rulekit.files.paths import format_of
from rulekit.files.text import STDIN, open_bytes, open_text
from rulekit.messages import warn

_HEADER_WITHIN = 30
_LONGEST_CELL = 2**24
Cells = tuple[int, list[str]]
"""A row's line number and cells."""


class Table(NamedTuple):
    """The names of the columns, and each row's cells by name."""

    source: str
    names: list[str]
    rows: Iterator[dict[str, str]]


def tables(file: Path, wanted: str | None, encoding: str | None = None) -> Iterator[Table]:
    """The tables in a file. ``wanted`` is a column's name, by which the header is known."""
    return sheets(file, wanted) if format_of(file) == ".xlsx" else delimited(file, wanted, encoding)


def delimited(file: Path, wanted: str | None, encoding: str | None) -> Iterator[Table]:
    """The one table in CSV or TSV. The delimiter is the one that makes the best header."""
    csv.field_size_limit(_LONGEST_CELL)
    with open_text(file, encoding) as stream:
        start = list(islice(stream, SAMPLE))
        marks = "\t,;|" if format_of(file) == ".tsv" else ",;\t|"
        if start and (stated := re.fullmatch(r'"?sep=(.)"?\s*', start[0])):
            marks, start[0] = stated[1], "\n"
        headers = {mark: _header(_filled_rows(_records(start, mark)), wanted) for mark in marks}
        delimiter = max(headers, key=lambda mark: headers[mark].merit)
        later = headers[delimiter].cells[1:]
        spaced = bool(later) and all(cell.startswith(" ") for cell in later)
        rows = _records(chain(start, stream), delimiter, spaced)
        if table := _table(str(file), rows, wanted, delimiter):
            yield table


def _records(lines: Iterable[str], delimiter: str, spaced: bool = False) -> Iterator[Cells]:
    """Rows by the rules of CSV. A line with a stray quote is taken as typed, and swallows none."""
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while item := again.popleft() if again else next(numbered, None):
            taken.append(item)
            yield item[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=spaced, strict=True
            ):
                number = taken[0][0]
                taken.clear()
                yield number, cells
            return
        except csv.Error:
            (number, line), *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            yield number, _as_typed(line.rstrip("\r\n"), delimiter)


def _as_typed(line: str, delimiter: str) -> list[str]:
    """Quotes count only where they enclose a whole cell."""
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?:"([^"]*(?:""[^"]*)*)" *|([^{mark}]*)){mark}', line + delimiter)
    return [plain or quoted.replace('""', '"') for quoted, plain in cells]


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _filled_rows(rows: Iterable[Cells]) -> list[Cells]:
    return list(islice((row for row in rows if _filled(row[1])), SAMPLE))


class _Header(NamedTuple):
    at: int
    cells: list[str]
    merit: tuple[bool, bool, float, int]


def _header(rows: Sequence[Cells], wanted: str | None) -> _Header:
    """The fullest row that names the review, or else the first full row. Titles may be above."""
    top = [cells for _, cells in rows[:_HEADER_WITHIN]] or [[]]
    filled = list(map(_filled, top))
    naming = [at for at, cells in enumerate(top) if names_review(cells, wanted)]
    usual = sorted(filled)[3 * len(top) // 4]
    full = (at for at, count in enumerate(filled) if count >= max(usual - 1, min(usual, 2)))
    at = max(naming, key=filled.__getitem__) if naming else next(full)
    several = filled[at] > 1
    fitting = sum(len(cells) == len(top[at]) for cells in top[at:]) / len(top) * several
    return _Header(at, top[at], (bool(naming) and several, bool(naming), fitting, filled[at]))


def _table(
    source: str, rows: Iterator[Cells], wanted: str | None, delimiter: str = ""
) -> Table | None:
    start = _filled_rows(rows)
    if not start:
        return None
    at, header, _ = _header(start, wanted)
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")

    def named() -> Iterator[dict[str, str]]:
        for number, cells in chain(start[at + 1 :], rows):
            # Exports that were joined end to end repeat their header.
            if not _filled(cells) or (cells == header and len(names) > 1):
                continue
            row = dict(zip(names, chain(cells, repeat("")), strict=False))
            if delimiter and _filled(cells[len(names) :]):
                row[names[-1]] = delimiter.join(cells[len(names) - 1 :])
                if len(names) > 1:
                    row[ERROR] = (
                        f"{source}:{number}: {len(cells)} cells under {len(names)} columns. "
                        f"Put quotes around a cell that holds {delimiter!r}."
                    )
            yield row

    return Table(source, names, named())


def sheets(file: Path, wanted: str | None) -> Iterator[Table]:
    """The first sheet that names a review column, and every sheet with the same header."""
    import openpyxl

    with open_bytes(file) as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        try:
            data = BytesIO(stream.read()) if file == STDIN else stream
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        except Exception as error:
            raise RulekitError(
                f"{file} is not an XLSX workbook, or has a password: {error}"
            ) from error
        with closing(book):
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            found = [t for s in shown if (t := _table(f"{file} [{s.title}]", _cells(s), wanted))]

            main = max(
                found, key=lambda t: (names_review(t.names, wanted), len(t.names) > 1), default=None
            )
            for table in found:
                if main and table.names == main.names:
                    yield table
                else:
                    warn(f"{table.source} has other columns, and is not read.")


def _cells(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some exports state a wrong size
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell.value, cell.number_format) for cell in row]


def _shown(value: object, number_format: str | None) -> str:
    """A cell as it was typed: 4 in the format ``000`` is ``004``."""
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F]|005F)_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    text = cell_text(value)
    return (
        text.zfill(len(number_format))
        if text and number_format and set(number_format) == {"0"}
        else text
    )
