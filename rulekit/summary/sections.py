"""A summary as tables, and the formats that show them."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from rich.console import Console
from rich.table import Table

from rulekit.files.sheets import Sheet, write_delimited, write_sheets
from rulekit.files.terminal import printable

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json")
_TERMINAL_ROWS = 15
Row = dict[str, Any]


@dataclass
class Section:
    """One table. Its first column names the row."""

    name: str
    title: str
    rows: list[Row]

    @property
    def header(self) -> list[str]:
        return list(self.rows[0]) if self.rows else []


@dataclass
class Tables:
    """The sections of a summary. ``tables["issues"]`` gives the rows of one."""

    sections: list[Section]

    def __getitem__(self, name: str) -> list[Row]:
        return [row for section in self.sections if section.name == name for row in section.rows]

    def _filled(self) -> list[Section]:
        return [section for section in self.sections if section.rows]

    def show(self) -> None:
        """Print the first rows of each. Of a table with ``ids``, those and its quotes stay out."""
        console = Console(file=sys.stdout, width=None if sys.stdout.isatty() else 140)
        for section in self._filled():
            left_out = ("ids", "quote") if "ids" in section.header else ()
            names = [name for name in section.header if name not in left_out]
            table = Table(box=None, pad_edge=False)
            for name in names:
                side: Any = "left" if isinstance(section.rows[0][name], str) else "right"
                table.add_column(printable(name), justify=side, overflow="fold")
            for row in section.rows[:_TERMINAL_ROWS]:
                table.add_row(*(printable("" if row[n] is None else str(row[n])) for n in names))
            more = len(section.rows) - _TERMINAL_ROWS
            console.print(printable(section.title), style="bold")
            console.print(table, *[f"... and {more:,} more"] * (more > 0))
            console.print()

    def write(self, stream: BinaryIO, suffix: str, more: Mapping[str, Sheet] | None = None) -> None:
        """A workbook has a sheet for each name, and ``more``. CSV is one table of all sections."""
        if suffix == ".json":
            stream.write(
                json.dumps({s.name: self[s.name] for s in self.sections}, indent=1).encode()
            )
        elif suffix == ".xlsx":
            filled = self._filled()
            sheets = {s.name: _joined([o for o in filled if o.name == s.name]) for s in filled}
            write_sheets(sheets | dict(more or {}), stream)
        else:
            write_delimited(_joined(self._filled()), stream, "\t" if suffix == ".tsv" else ",")


def _cell(value: object) -> object:
    return ", ".join(value) if isinstance(value, list) else value


def _joined(sections: Sequence[Section]) -> tuple[list[str], Iterator[list[Any]]]:
    """One table. Where there are several, each one's first column becomes ``name``."""
    if len(sections) == 1:
        return sections[0].header, (list(map(_cell, row.values())) for row in sections[0].rows)
    columns = list(dict.fromkeys(name for section in sections for name in section.header[1:]))
    rows = (
        [section.title, row[first], *(None if n == first else _cell(row.get(n)) for n in columns)]
        for section in sections
        for first in section.header[:1]
        for row in section.rows
    )
    return ["section", "name", *columns], rows
