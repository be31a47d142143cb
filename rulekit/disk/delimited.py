"""The rows of CSV and TSV, also where quotes were typed without a thought for the format."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from rulekit.disk.headers import WITHIN, filled, is_evident
from rulekit.errors import RulekitError
from rulekit.messages import warn

MARKS = ",;\t|"
_LONGEST_CELL = 2**24
_MOST_LINES_MENDED = 60


class Line(NamedTuple):
    """A row with the number of its first line, and what is wrong with it."""

    number: int
    cells: list[str]
    fault: str = ""


def delimiter_of(lines: Sequence[str], marks: str = MARKS) -> str:
    """The mark that makes a header of usual names, or else the most regular rows."""
    present = [mark for mark in marks if any(mark in line for line in lines)]
    for line in lines[:WITHIN]:
        if found := [mark for mark in present if is_evident(_first_row([line], mark)[0])]:
            return max(found, key=lambda mark: len(split(line, mark)))
    # A comma that a space always follows is prose.
    present = [m for m in present if any(re.search(f"[{m}](?! )", x) for x in lines)] or present
    if len(present) < 2:
        return (present or marks)[0]
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    sample = "".join(lines)[:100_000].replace("\0", "")
    if in_first := [mark for mark in present if mark in lines[0]]:
        # A mark that the first line lacks can be right only if that line is a title.
        widths = {mark: {len(row.cells) for row in rows_of(lines, mark)} - {0} for mark in in_first}
        present = [mark for mark in in_first if len(widths[mark]) == 1] or present
    return max(present, key=lambda mark: pattern_score(sample, SimpleDialect(mark, '"', "")))


def split(line: str, mark: str) -> list[str]:
    """The cells of one line."""
    return _first_row([line[:100_000]], mark, strict=False, skipinitialspace=True)[0]


def _first_row(lines: Iterable[str], mark: str, **dialect: Any) -> tuple[list[str], int]:
    """Its cells, or none if the lines break the rules, and the count of its lines."""
    reader = csv.reader(lines, delimiter=mark, **{"strict": True, **dialect})
    try:
        return next(reader, []), reader.line_num
    except csv.Error:
        return [], 0


def _as_typed(line: str, mark: str) -> list[str]:
    cells = line.rstrip("\r\n").split(mark)
    return [cell[1:-1] if re.fullmatch(r'"[^"]*"|".*""', cell) else cell for cell in cells]


def _are_rows(lines: Sequence[str], mark: str, width: int, *, sure: bool) -> bool:
    """Whether the lines that one pair of quotes would join are rows of their own."""
    # In prose a space follows a comma or a semicolon.
    between = re.escape(mark) + "(?! )" * (mark in ",;")
    rows = [re.split(between, line.rstrip("\r\n")) for line in lines if line.strip()]
    if len(rows) < 2 or width < 2:
        return False
    if any(len(cells) != width for cells in rows):
        # Other rows may be rightly quoted, with marks within their cells.
        whole = (len(split(line, mark)) == width for line in lines[1:-1] if line.strip())
        if len(rows) < 3 or any(len(cells) < width for cells in rows) or not all(whole):
            return False
    if not sure or width > 3 or mark == "\t":
        return True
    shapes = ({re.sub(r"\d+", "0", cells[end]) for cells in rows} for end in (0, -1))
    return any(len(shape) == 1 and "0" in min(shape) for shape in shapes)


def _mended(lines: Sequence[str], mark: str, width: int) -> tuple[list[str], int]:
    """The row at the start of lines that break the rules of quoting, and the count of its lines."""
    edge = re.escape(mark)
    tight = [re.sub(rf'" +(?={edge}|\r|$)', '"', line) for line in lines]
    inner = rf'(?<=[^{edge}"])"(?=[^{edge}"\r\n]|{edge} )|(?<={edge} )"(?=\w)'
    readings: list[tuple[Iterable[str], dict[str, Any]]] = [
        (tight, {}),
        (tight, {"escapechar": "\\"}),
        ((re.sub(inner, '""', line) for line in tight), {}),
    ]
    for text, dialect in readings:
        cells, count = _first_row(text, mark, **dialect)
        joins_rows = count > 1 and (width < 2 or _are_rows(lines[:count], mark, width, sure=False))
        if cells and len(cells) == width and not joins_rows:
            return cells, count
    typed = _as_typed(lines[0], mark)
    others = (split(lines[0].rstrip("\r\n"), other) for other in mark + MARKS)
    return next((cells for cells in (typed, *others) if len(cells) == width), typed), 1


def rows_of(
    lines: Iterable[str], mark: str, width: int = 0, first: int = 1, *, spaced: bool = False
) -> Iterator[Line]:
    """Rows by the rules of CSV. A stray quote swallows no row of a table of known ``width``."""
    csv.field_size_limit(_LONGEST_CELL)
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    def reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=mark, skipinitialspace=spaced, strict=True)

    rows = reader()
    while True:
        fault = ""
        try:
            if (cells := next(rows, None)) is None:
                return
            count = len(taken)
            if count > 1 and _are_rows(taken, mark, width, sure=True):
                cells, count = _as_typed(taken[0], mark), 1
                warn(f"The quote in line {first} is taken as text, since whole rows follow it.")
            elif width > 1 and len(cells) == 1 and filled(cells):
                # Exports that were joined end to end may differ in their marks.
                others = (split(taken[0], other) for other in MARKS.replace(",", ""))
                cells = next((row for row in others if len(row) == width), cells)
        except csv.Error:
            if len(taken[-1]) > _LONGEST_CELL:
                raise RulekitError(f"line {first} has over {_LONGEST_CELL:,} characters.") from None
            deque(islice(feed(), max(_MOST_LINES_MENDED - len(taken), 0)), 0)
            cells, count = _mended(taken[:_MOST_LINES_MENDED], mark, width)
            if len(cells) < width:
                fault = 'its quotes do not pair up. Within a quoted cell, write " as "".'
            rows = reader()
        again.extendleft(reversed(taken[count:]))
        taken.clear()
        yield Line(first, cells, fault)
        first += count
