"""Rows of named cells as reviews: the text joined from its columns, the id and the kept fields."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from rulekit.disk.columns import (
    ERROR,
    SAMPLE,
    Unsaved,
    cell_text,
    find_column,
    known,
    listed,
    matching,
    name_key,
    reads_as,
    role,
)
from rulekit.errors import RulekitError
from rulekit.files.formats import ReadOptions
from rulekit.files.written import Candidate, prose_of, written_columns
from rulekit.messages import say, warn
from rulekit.records import Column, Review

Row = Mapping[str, Any]
_FAILED_FORMULA = re.compile(r"#(?:NAME\?|VALUE!|REF!|NOM\s?\?|¿NOMBRE\?|WERT!|ERROR!)")


def reviews_from(
    rows: Iterable[Row],
    options: ReadOptions,
    source: str,
    names: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
) -> Iterator[Review]:
    """Turn named cells into reviews.

    ``names`` are the columns, if known before the rows; ``labels`` are a survey's second header.
    """
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE))
    fixed = bool(names)
    if not fixed:
        sample += _until_named(rows, sample, options)
        names = [name for name in dict.fromkeys(chain.from_iterable(sample)) if name != ERROR]
    if not names:
        if sample and ERROR in sample[0]:
            raise RulekitError(str(sample[0][ERROR]))
        if not sample:
            return
    layout = _Layout(names, sample, options, source, labels or {})
    for row in chain(sample, rows):
        if not fixed and not layout.names.issuperset(row):
            layout.widen(row)
        review = layout.review(row)
        if review.text or not (fixed and reads_as("total", cell_text(row.get(names[0])))):
            yield review


def _until_named(rows: Iterator[Row], sample: list[Row], options: ReadOptions) -> Iterator[Row]:
    """Further rows, until each key that an option names has occurred."""
    names = set(chain.from_iterable(sample))
    wanted = {*options.text_columns, *options.keep, options.id_column or "*"} - {"*"}
    while wanted := {name for name in wanted if not matching(name, list(names))}:
        for row in islice(rows, 100_000):
            yield row
            if not names.issuperset(row):
                names.update(row)
                break
        else:
            return


class _Layout:
    """Which of a source's columns are the text, the id and the fields."""

    def __init__(
        self,
        names: Sequence[str],
        sample: Sequence[Row],
        options: ReadOptions,
        source: str,
        labels: Mapping[str, str],
    ) -> None:
        self.names = {ERROR, *names}
        self._source, self._options = source, options
        ids = [name for name in names if reads_as("id", name_key(name))]
        if options.id_column:
            ids = [find_column(options.id_column, names, source, "--id-column")]
        self._id = ids[0] if ids else None
        found = (find_column(n, names, source, "--text-column") for n in options.text_columns)
        self._texts = list(dict.fromkeys(found)) or self._evident(names, sample, labels)
        self._sides = {n for n in self._texts if _is_side(f"{n} {labels.get(n, '')}")}
        self._respelled: set[str] = set()
        self._kept = {n: find_column(n, names, source, "--keep") for n in options.keep if n != "*"}
        self._keep_the_rest(names)
        # A line that broke off a review puts words where the other rows have a number or date.
        first = [cell_text(row.get(names[0])) for row in sample]
        numbered = 2 * sum(not _is_phrase(cell) and _has_digit(cell) for cell in first) > len(first)
        self._ends = (names[0], names[-1]) if numbered and names[0] not in self._texts else None

    def _evident(
        self, names: Sequence[str], sample: Sequence[Row], labels: Mapping[str, str]
    ) -> list[str]:
        columns = [Candidate(n, sample, labels.get(n, "")) for n in names if n != self._id]
        texts = written_columns(columns or [Candidate(names[0], sample)], self._source)
        noun = "columns" if len(texts) > 1 else "column"
        say(f"{self._source}: the reviews are in the {noun} {listed(texts)}.")
        doubtful = [c for c in columns if c.role not in ("fact", "reply") and c.name not in texts]
        if left := [c.name for c in doubtful if c.sentences or (c.role == "title" and c.words)]:
            say(f"Not read as the reviewer's words: {listed(left)}. --text-column overrides this.")
        return texts

    def _keep_the_rest(self, names: Iterable[str]) -> None:
        if "*" in self._options.keep:
            taken = {*self._texts, self._id, *self._kept.values()}
            self._kept |= {name: name for name in names if name not in taken}

    def widen(self, row: Row) -> None:
        """Take in the keys that first occur in this row."""
        new = [name for name in row if name not in self.names]
        self.names.update(new)
        columns = [Candidate(name, [row]) for name in new]
        written = [column.name for column in columns if column.written]
        if row.keys().isdisjoint(self._texts) and not written:
            self._respelled.update(c.name for c in columns if c.role != "fact" and c.words >= 2)
        if self._options.text_columns:
            self._respelled.update(name for name in written if role(name) == "body")
        elif written:
            warn(f"{self._source}: later rows have reviews in {listed(written)}, read as well.")
            self._texts += written
            self._sides.update(filter(_is_side, written))
        self._keep_the_rest(new)

    def review(self, row: Row) -> Review:
        cells = {name: prose_of(row.get(name)) for name in self._texts if not _is_nested(row, name)}
        text, columns = _joined(cells, self._sides)
        return Review(
            text,
            cell_text(row.get(self._id)) if self._id else None,
            {name: _field(row.get(column)) for name, column in self._kept.items()},
            error=row.get(ERROR) or self._fault(row),
            columns=columns,
        )

    def _fault(self, row: Row) -> str | None:
        for name in self._texts:
            cell = row.get(name)
            if _is_nested(row, name):
                return f"'{name}' holds a list, not text"
            if isinstance(cell, Unsaved):
                return f"'{name}' holds a formula without its value; open the workbook and save it"
            if isinstance(cell, str) and _FAILED_FORMULA.fullmatch(cell):
                return f"'{name}' holds {cell}: a spreadsheet took the review for a formula"
        if (other := self._respelled.intersection(row)) and row.keys().isdisjoint(self._texts):
            return f"this row has {listed(other)} and no {listed(self._texts)}; give --text-column"
        if self._ends and row.get(self._ends[1]) == "" and _is_phrase(row.get(self._ends[0])):
            return "this line looks like the rest of the review above; put that review in quotes"
        return None


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_phrase(cell: object) -> bool:
    return isinstance(cell, str) and sum(word.isalpha() for word in cell.split()) >= 2


def _is_side(name: str) -> bool:
    return role(name) == "question" or not known("side").isdisjoint(name_key(name).split())


def _is_nested(row: Row, name: str) -> bool:
    cell = row.get(name)
    return isinstance(cell, list | dict) and not all(isinstance(item, str) for item in cell)


def _field(cell: object) -> object:
    return "" if isinstance(cell, Unsaved) else cell


def _joined(cells: Mapping[str, str], sides: set[str]) -> tuple[str, list[Column]]:
    """The cells with blank lines between, but for those that say nothing or nothing new."""
    if len(cells) > 1 or sides:
        cells = {name: cell for name, cell in cells.items() if _says_something(cell, name in sides)}
        for name in sorted(cells, key=lambda name: role(name) == "body"):
            others = (cell for other, cell in cells.items() if other != name)
            # The same words under pros and under cons are two findings.
            if name not in sides and any(_repeats(name, cells[name], cell) for cell in others):
                del cells[name]
    columns, start = [], 0
    for name, cell in cells.items():
        if cell:
            columns.append(Column(name, start, start + len(cell)))
            start += len(cell) + 2
    return "\n\n".join(cells.values()), columns


def _says_something(cell: str, side: bool) -> bool:
    if not any(map(str.isalnum, cell)):
        return bool(cell.strip(" \t\r\n\xa0-\u2013\u2014\u2026./_?*"))  # an emoji says something
    return not reads_as("blank", cell) and not (side and reads_as("no side", cell))


def _repeats(name: str, cell: str, other: str) -> bool:
    """Whether a cell is another again, or a title that the site cut from it."""
    if role(name) != "title":
        return cell.strip() == other.strip()
    title, body = (" ".join(re.findall(r"\w+", t.casefold())) for t in (cell, other))
    if not title:
        return cell.strip() in other
    if cell.lstrip().startswith(("...", "\u2026")):
        return title in body
    cut = cell.rstrip().endswith(("...", "\u2026"))
    return f"{body} ".startswith(title if cut else f"{title} ")
