"""The table of aspect groups that a person edits."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from rulekit.disk.cells import unguard
from rulekit.disk.columns import ERROR, cell_text, find_column, is_named
from rulekit.disk.paths import format_of
from rulekit.disk.text import read_text
from rulekit.errors import RulekitError
from rulekit.files.outputs import writing
from rulekit.files.sheets import whole, write_delimited, write_sheets
from rulekit.files.tables import tables
from rulekit.summary.groups import group_sizes
from rulekit.summary.terms import WORD

Term = Callable[[str], str]
_COLUMNS = ("group", "term", "count")


def _rows(file: Path) -> Iterator[tuple[str, dict[str, str], list[str]]]:
    """Each row with its source and its terms as written. Commas part terms; a note has none."""
    for source, names, rows in tables(file, "group"):
        for name in _COLUMNS[:2]:
            find_column(name, names, source, "A table of groups")
        own = {name: column for name in names for column in _COLUMNS if is_named(name, column)}
        for row in rows:
            note = row[names[0]].startswith("# ")
            if (error := row.pop(ERROR, None)) and not note:
                raise RulekitError(error)
            cells = {own.get(name, name): unguard(cell) for name, cell in row.items()}
            yield source, cells, [] if note else list(filter(str.strip, cells["term"].split(",")))


def read_groups(file: Path, term: Term) -> dict[str, str]:
    """Each term's group, from a table with the columns ``group`` and ``term``."""
    groups: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for source, cells, terms in _rows(file):
        for written in terms:
            name = cells["group"].strip() or term(written)
            name = spellings.setdefault(name.casefold(), name)
            if groups.setdefault(term(written), name) != name:
                raise RulekitError(
                    f"{source}: '{written.strip()}' is in both '{name}' and "
                    f"'{groups[term(written)]}'. Keep one."
                )
    return groups


def write_groups(file: Path, groups: Mapping[str, str], counts: Counter[str], term: Term) -> None:
    """The largest group first, and in each the most frequent term. What a person added stays."""
    sizes = group_sizes(groups, counts)
    order = sorted(groups, key=lambda t: (-sizes[groups[t]], groups[t], -counts[t], t))
    rows: dict[str, list[Any]] = {name: [groups[name], name, counts[name]] for name in order}
    earlier = list(_rows(file)) if file.is_file() else []
    if format_of(file) != ".xlsx":
        _write_text(file, rows, earlier, term)
    elif not (file.is_file() and _update_workbook(file, rows, term)):
        with writing(file) as stream:
            write_sheets({"groups": (_COLUMNS, rows.values())}, stream)


def _is_header(cells: list[str]) -> bool:
    return all(any(is_named(cell, name) for cell in cells) for name in _COLUMNS[:2])


def _write_text(
    file: Path,
    rows: Mapping[str, list[Any]],
    earlier: list[tuple[str, dict[str, str], list[str]]],
    term: Term,
) -> None:
    extra = [name for _, cells, _ in earlier[:1] for name in cells if name not in _COLUMNS]
    header, notes = [*_COLUMNS, *extra], []
    for _, cells, terms in earlier:
        added = [cells[name] for name in extra]
        repeated = [row for row in map(rows.__getitem__, map(term, terms)) if len(row) > 3]
        if cells[next(iter(cells))].startswith("# "):
            notes.append([*cells.values(), *[""] * (len(header) - len(cells))])
        elif not terms or (repeated and any(added)):
            notes.append([cells.get(name, "") for name in header])
        for row in map(rows.__getitem__, map(term, terms)):
            row += added * (len(row) == len(_COLUMNS))
    lines = read_text(file).splitlines() if earlier else []
    titles = takewhile(lambda line: line[:1] == "#" or not _is_header(WORD.findall(line)), lines)
    filled = (row + [""] * (len(header) - len(row)) for row in rows.values())
    table: list[list[Any]] = [[line] for line in titles if line.strip()]
    table += [header, *filled, *notes]
    with writing(file) as stream:
        write_delimited((table[0], table[1:]), stream, "," if format_of(file) == ".csv" else "\t")


def _update_workbook(file: Path, rows: dict[str, list[Any]], term: Term) -> bool:
    """Recount the terms where they stand, and add new ones below. False for an empty workbook."""
    import openpyxl

    book = openpyxl.load_workbook(file, rich_text=True)
    new, sheet = dict(rows), None
    places: dict[str, int] = {}
    for candidate in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        found: dict[str, int] = {}
        for row in candidate.iter_rows():
            cells = [cell_text(cell.value) for cell in row]
            if not found and _is_header(cells):
                found = {
                    c: at for at, cell in enumerate(cells) for c in _COLUMNS if is_named(cell, c)
                }
                sheet, places = sheet or candidate, places or found
            elif found and (terms := {term(t) for t in cells[found["term"]].split(",")} & {*rows}):
                if "count" in found and row[found["count"]].data_type != "f":
                    row[found["count"]].value = sum(rows[name][2] for name in terms)
                for name in terms:
                    new.pop(name, None)
    if sheet is None:
        return False
    for line, values in enumerate(new.values(), sheet.max_row + 1):
        for name, value in zip(_COLUMNS, values, strict=True):
            if name in places:
                cell = sheet.cell(line, places[name] + 1, whole(value))
                cell.data_type = "s" if isinstance(value, str) else "n"
    with writing(file) as stream:
        book.save(stream)
    return True
