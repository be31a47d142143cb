"""Tables whose header has to be found: delimited text and spreadsheets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, zip_longest
from pathlib import Path
from typing import NamedTuple

from rulekit.disk.columns import ERROR, SAMPLE, Unsaved
from rulekit.disk.delimited import MARKS, Line, delimiter_of, rows_of, split
from rulekit.disk.headers import WITHIN, filled, header_at, is_evident, names_review, survey_rows
from rulekit.disk.paths import format_of
from rulekit.disk.text import open_text
from rulekit.files.sheets import rejoined
from rulekit.files.workbooks import visible_sheets
from rulekit.messages import warn

_NO_MARK = "\x1f"
Wanted = str | Sequence[str] | None


class Table(NamedTuple):
    """The names of the columns, and each row's cells by name."""

    source: str
    names: list[str]
    rows: Iterator[dict[str, str]]


class Headed(NamedTuple):
    """A table with its header as it was written, and the ``labels`` of a survey's second one."""

    table: Table
    header: list[str]
    labels: dict[str, str]


def tables(file: Path, wanted: Wanted, encoding: str | None = None) -> Iterator[Table]:
    """The tables in a file. ``wanted`` is a column's name, by which the header is known."""
    names = [wanted] if isinstance(wanted, str) else wanted or ()
    xlsx = format_of(file) == ".xlsx"
    return (h.table for h in (sheets(file, names) if xlsx else delimited(file, names, encoding)))


def delimited(file: Path, wanted: Sequence[str], encoding: str | None) -> Iterator[Headed]:
    """The one table in CSV or TSV."""
    with open_text(file, encoding) as stream:
        marks = "\t,;|" if format_of(file) == ".tsv" else MARKS
        if headed := table_in(stream, str(file), wanted, marks):
            yield headed


def table_in(
    stream: Iterable[str], source: str, wanted: Sequence[str], marks: str = MARKS
) -> Headed | None:
    """The table in lines of delimited text."""
    lines = iter(stream)
    start = list(islice(lines, SAMPLE))
    if start and (stated := re.fullmatch(r'"?sep=(.)"?[\s,;]*', start[0])):
        marks, start[0] = stated[1], "\n"
    # The sample must not end within a quoted cell.
    while sum(line.count('"') for line in start) % 2 and len(start) < 2 * SAMPLE:
        if (line := next(lines, None)) is None:
            break
        start.append(line)
    mark = delimiter_of(start, marks)
    if not (top := _top(rows_of(start, mark))):
        return None
    at = header_at([row.cells for row in top], wanted)
    header, number = top[at].cells, top[at].number
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    header = next(rows_of(start[number - 1 :], mark, spaced=spaced)).cells
    if at and not is_evident(header):
        # What seems a title may be a header that was typed with another mark than its rows.
        for cells in (split(start[top[at - 1].number - 1], other) for other in marks):
            if len(filled(cells)) == len(header) > len(top[at - 1].cells) and names_review(cells):
                header, number = cells, top[at - 1].number
    after = number + sum(len(re.findall(r"\r\n?|\n", cell)) for cell in header)
    body = start[after:]
    if len(header) == 1:
        mark = _NO_MARK
    elif not _fits(body, mark, len(header)):
        mark = next((other for other in marks if _fits(body, other, len(header))), mark)
    rows = rows_of(chain(body, lines), mark, len(header), after + 1, spaced=spaced)
    return _headed(source, header, rows, mark)


def _fits(lines: Sequence[str], mark: str, width: int) -> bool:
    """Whether nearly all rows have the header's width, and their quotes where cells end."""
    rows = [row.cells for row in _top(rows_of(lines, mark))]
    quoted = f'"[{MARKS.replace(mark, "")}]"'
    fitting = sum(len(row) == width and not re.search(quoted, "".join(row)) for row in rows)
    return fitting >= 0.9 * len(rows)


def _has_content(row: Line) -> bool:
    if row.cells == ["```"]:  # the end of a table that was copied from Markdown
        return False
    return any(cell.strip() or isinstance(cell, Unsaved) for cell in row.cells)


def _top(rows: Iterable[Line]) -> list[Line]:
    return list(islice((row for row in rows if filled(row.cells)), WITHIN))


def _names(header: Sequence[str], second: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, (cell, below) in enumerate(zip(header, chain(second, repeat("")), strict=False), 1):
        name = cell.strip().lstrip("\ufeff") or below.strip() or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _headed(source: str, header: list[str], lines: Iterable[Line], mark: str = "") -> Headed:
    rows = filter(_has_content, lines)
    start = list(islice(rows, 2))
    extra = [row.cells for row in start[: survey_rows([header, *(r.cells for r in start)], 0)]]
    second = extra[0] if extra and "ImportId" not in "".join(extra[0]) else []
    names = _names(header, second)

    def named() -> Iterator[dict[str, str]]:
        for number, cells, fault in chain(start[len(extra) :], rows):
            # Exports that were joined end to end repeat their headers.
            bare = [cells[0].lstrip("\ufeff").strip('"'), *cells[1:]]
            if (bare == header and len(names) > 1) or cells in extra:
                continue
            if len(cells) > len(names) and not mark:
                cells = rejoined(cells, len(names))
            row = dict(zip(names, chain(cells, repeat("")), strict=False))
            if filled(cells[len(names) :]):
                row[names[-1]] = mark.join(cells[len(names) - 1 :])
                fault = (
                    f"{len(cells)} cells under {len(names)} columns. "
                    f"Put quotes around a cell that holds {mark!r}."
                )
            if fault:
                row[ERROR] = f"{source}:{number}: {fault}"
            yield row

    return Headed(Table(source, names, named()), header, dict(zip(names, second, strict=False)))


def _sheet(source: str, rows: Iterator[Line], wanted: Sequence[str]) -> Headed | None:
    if not (top := list(islice(filter(_has_content, rows), WITHIN))):
        return None
    shown = [row for row in top if filled(row.cells)] or top
    header = shown[header_at([row.cells for row in shown], wanted) if filled(shown[0].cells) else 0]
    body = top[top.index(header) + 1 :]
    # A column may lack a name, but what follows a full cell is that cell's overflow.
    short = [row.cells for row in body if max(map(len, row.cells)) < 16_000]
    used = [at for at, column in enumerate(zip_longest(header.cells, *short), 1) if any(column)]
    names = list(islice(chain(header.cells, repeat("")), max(used, default=1)))
    return _headed(source, names, chain(body, rows))


def sheets(file: Path, wanted: Sequence[str]) -> Iterator[Headed]:
    """The first sheet that names a review column, and every sheet with the same columns."""
    with visible_sheets(file) as shown:
        found = [h for title, rows in shown if (h := _sheet(f"{file} [{title}]", rows, wanted))]

        def merit(headed: Headed) -> tuple[bool, bool, bool]:
            header = headed.header
            return names_review(header, wanted), is_evident(header), len(header) > 1

        main = max(found, key=merit, default=None)
        for headed in found:
            if main and sorted(headed.table.names) == sorted(main.table.names):
                yield headed
            else:
                warn(f"{headed.table.source} has other columns, and is not read.")
