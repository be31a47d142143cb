"""A summary as tables, and the formats that show them."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple

from rich.console import Console
from rich.table import Table

from rulekit.files.sheets import write_delimited, write_sheets
from rulekit.files.terminal import printable

SUFFIXES = (".csv", ".tsv", ".xlsx", ".json")
_TERMINAL_ROWS = 15


class Place(NamedTuple):
    """Where a quote is: a record by its number, and one of its opinions or comparisons."""

    review: int
    kind: str
    number: int


@dataclass
class Row:
    """``quotes`` holds examples under a heading each, such as ``negative``."""

    cells: dict[str, Any]
    quotes: dict[str, list[Place]] = field(default_factory=dict)


@dataclass
class Section:
    """One table. Its first column names the row, and ``chart`` says how a page draws it."""

    name: str
    title: str
    note: str
    chart: str
    rows: list[Row]

    @property
    def header(self) -> list[str]:
        return list(self.rows[0].cells) if self.rows else []


@dataclass
class Tables:
    """The sections of a summary. ``tables["aspects"]`` gives the rows of one."""

    sections: list[Section]

    def __post_init__(self) -> None:
        self.sections = [section for section in self.sections if section.rows]

    def __getitem__(self, name: str) -> list[dict[str, Any]]:
        return [row.cells for s in self.sections if s.name == name for row in s.rows]

    def show(self) -> None:
        """Print the first rows of each."""
        console = Console(file=sys.stdout, width=None if sys.stdout.isatty() else 140)
        for section in self.sections:
            table = Table(box=None, pad_edge=False)
            for name, cell in section.rows[0].cells.items():
                side: Any = "left" if isinstance(cell, str) else "right"
                table.add_column(printable(name), justify=side, overflow="fold")
            for row in section.rows[:_TERMINAL_ROWS]:
                table.add_row(*(printable("" if c is None else str(c)) for c in row.cells.values()))
            more = len(section.rows) - _TERMINAL_ROWS
            console.print(printable(section.title), style="bold")
            console.print(
                table, *[f"... and {more:,} more"] * (more > 0), end="\n\n" if more > 0 else "\n"
            )

    def write(self, stream: BinaryIO, suffix: str) -> None:
        """A workbook has a sheet for each name. CSV is one table, with the section in a column."""
        named = {s.name: [o for o in self.sections if o.name == s.name] for s in self.sections}
        if suffix == ".json":
            stream.write(json.dumps({name: self[name] for name in named}, indent=1).encode())
        elif suffix == ".xlsx":
            write_sheets({name: _joined(sections) for name, sections in named.items()}, stream)
        else:
            write_delimited(_joined(self.sections), stream, "\t" if suffix == ".tsv" else ",")


def _joined(sections: Sequence[Section]) -> tuple[list[str], Iterator[list[Any]]]:
    """One table. Where there are several, each one's first column becomes ``name``."""
    if len(sections) == 1:
        return sections[0].header, (list(row.cells.values()) for row in sections[0].rows)
    columns = list(dict.fromkeys(name for section in sections for name in section.header[1:]))
    rows = (
        [
            s.title,
            row.cells[s.header[0]],
            *(row.cells.get(n) if n != s.header[0] else None for n in columns),
        ]
        for s in sections
        for row in s.rows
    )
    return ["section", "name", *columns], rows
