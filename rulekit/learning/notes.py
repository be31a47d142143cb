"""What a person typed into a lexicon's file that is no entry, so that a rerun can keep it."""

import csv
from collections.abc import Hashable, Mapping
from itertools import zip_longest
from pathlib import Path

from rulekit.disk.text import read_text

_TERM = ("term", "word", "phrase")


class Notes:
    """Comments, titles, and cells under no column's name. All are kept as comments.

    ``keys`` has the key of the entry on each line. ``top`` is what stands above the header,
    ``above`` what goes with each key, and ``titles`` the spelling of the user's own columns.
    """

    def __init__(self, file: Path, keys: Mapping[int, Hashable]) -> None:
        self.top: list[str] = []
        self.above: dict[Hashable, list[str]] = {}
        self.titles: dict[str, str] = {}
        lines = read_text(file).split("\n") if file.exists() else []
        header, delimiter = ["term", "polarity"], "\t"
        waiting: list[str] = []
        for number, line in enumerate(lines, 1):
            if number in keys:
                cells = zip_longest(header, _cells(line, delimiter), fillvalue="")
                waiting += [_comment(cell) for name, cell in cells if cell and not name]
                self.above.setdefault(keys[number], []).extend(waiting)
                waiting = []
                continue
            mark = max("\t;,", key=line.count)
            names = _cells(line, mark)
            if line.lstrip(' "').startswith("#"):
                waiting.append(line.rstrip("\t") + "\n")
            elif not (self.above or self.titles) and any(n.casefold() in _TERM for n in names):
                header, delimiter, self.top, waiting = names, mark, waiting, []
                self.titles = {name.casefold(): name for name in names}
            elif any(names):
                waiting.append(_comment(line))
        self.above[None] = waiting


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]


def _comment(text: str) -> str:
    text = " ".join(text.split())
    return f"{text}\n" if text.startswith("#") else f"# {text}\n"
