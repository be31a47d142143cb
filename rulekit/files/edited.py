"""The rows of a table of opinions, which a person may have sorted, cut or added to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rulekit.disk.cells import unguard
from rulekit.disk.columns import ERROR, is_named
from rulekit.disk.paths import format_of
from rulekit.errors import RulekitError
from rulekit.files.added import field_in
from rulekit.files.rows import ADDED, COLUMNS


class Row(NamedTuple):
    """``own`` has each of rulekit's columns, with an empty cell for one that the table lacks."""

    number: int
    own: dict[str, str]
    fields: dict[str, str]
    added: dict[tuple[str, str], str]
    """The cells of declared fields, by whose field each is and its name."""

    @property
    def has_finding(self) -> bool:
        return bool(self.own["aspect"].strip() or self.own["opinion"].strip())

    def offset(self, name: str) -> int | None:
        whole = self.own[name].replace(",", ".").partition(".")[0].strip()
        return int(whole) if whole.isdecimal() else None

    def span(self, role: str) -> tuple[str, int | None] | None:
        """The words of the aspect or the opinion, and where they should start."""
        words = self.own[role].strip()
        return (words, self.offset(f"{role}_start")) if words else None


def own_columns(names: Sequence[str]) -> dict[str, str]:
    """Which names of a header are rulekit's columns, and how it spells them."""
    found: dict[str, str] = {}
    for column in COLUMNS:
        spelled = [name for name in names if is_named(name, column)]
        if spelled:
            found[column] = column if column in spelled else spelled[0]
    # Version 0.1 lacked some columns, so in its tables those names are kept fields, which are last.
    ends = [names.index(found[name]) for name in ("sentiment_score", "evidence") if name in found]
    added = [names.index(found[name]) for name in ADDED if name in found]
    if ends and len(added) < len(ADDED) and min(added, default=0) > max(ends):
        found = {column: name for column, name in found.items() if column not in ADDED}
    return {name: column for column, name in found.items()}


def split_rows(rows: Iterable[Mapping[str, str]], columns: Mapping[str, str]) -> Iterator[Row]:
    """Part each row into rulekit's ``columns`` and the kept fields."""
    empty = dict.fromkeys(COLUMNS, "")
    has_added = not set(ADDED).isdisjoint(columns.values())  # a table of version 0.1 has none
    # Each row repeats its review's text and fields, which are held only once.
    held: dict[str, str] = {}
    for number, row in enumerate(rows, 1):
        if ERROR in row:
            raise RulekitError(row[ERROR])
        own = empty | {column: held.setdefault(row[n], row[n]) for n, column in columns.items()}
        fields, added = {}, {}
        for name, cell in row.items():
            if has_added and (field := field_in(name)):
                added[field] = cell
            elif name not in columns:
                fields[name.removeprefix("fields.")] = cell
        yield Row(number, own, fields, added)


def unguarded(file: Path, rows: Iterable[dict[str, str]]) -> Iterable[dict[str, str]]:
    """Without the apostrophes that keep a spreadsheet from running a cell of CSV."""
    if format_of(file) == ".xlsx":
        return rows
    return ({name: unguard(cell) for name, cell in row.items()} for row in rows)


def by_review(rows: Iterable[Row], source: str) -> dict[tuple[str, str], list[Row]]:
    """The rows of each id and text.

    A finding without its text belongs to the review with its id, or else to the one above it.
    """
    reviews: dict[tuple[str, str], list[Row]] = {}
    textless: list[tuple[Row, tuple[str, str]]] = []
    above = ("", "")
    for row in rows:
        key = row.own["id"].strip(), row.own["text"]
        if row.has_finding and not key[1]:
            textless.append((row, above))
        else:
            reviews.setdefault(key, []).append(row)
            above = key if key[1] else above
    texts: dict[str, list[str]] = {}
    for review_id, text in reviews if textless else ():
        texts.setdefault(review_id, []).extend([text] if text else [])
    for row, above in textless:
        review_id = row.own["id"].strip() or above[0]
        known = [above[1]] * (above[0] == review_id and bool(above[1]))
        known += texts.get(review_id, []) if row.own["id"].strip() else []
        if not known:
            raise RulekitError(
                f"{source}, row {row.number}: no row with the id '{review_id}' has the review's "
                "text. A long one stands only in its first row, so keep that row."
            )
        words, start = row.span("opinion") or row.span("aspect") or ("", 0)
        fitting = (text for text in known if text.startswith(words, start or 0))
        reviews[review_id, next(fitting, known[0])].append(row)
    return reviews
