"""Telling the columns that the reviewer wrote from the others, by their names and their cells."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from rulekit.disk.columns import (
    WRITTEN,
    cell_text,
    is_plain,
    known,
    listed,
    name_key,
    reads_as,
    role,
)
from rulekit.errors import RulekitError

_SENTENCE = 4
"""The mean count of words from which cells are taken for sentences, whatever their column."""


class Candidate:
    """A column with a sample of its cells. A survey's ``label`` is the question behind ``Q7``."""

    def __init__(self, name: str, sample: Sequence[Mapping[str, Any]], label: str = "") -> None:
        self.name, self.role = name, role(name)
        self.name_words = set(name_key(f"{name} {label}").split())
        self.plain = is_plain(name)
        self.picked = name_key(label) == "response"
        self.open = bool(self.name_words & known("open question"))
        if name_key(label).startswith("open ended"):
            self.open = True
            self.role = self.role if reads_as("personal question", name) else "question"
        elif label and self.role in ("question", "unknown") and not self.picked:
            said = role(label)
            self.role = self.role if said == "unknown" else said
            self.plain = self.plain or is_plain(label)
        cells = (row.get(name) for row in sample)
        self.cells = [text for cell in cells if (text := prose_of(cell).strip())]
        prose = [t for t in self.cells if any(map(str.isalpha, t)) and not _is_data(t)]
        counts = [max(len(t.split()), 0 if t.isascii() else len(t) // 8) for t in prose]
        self.textual = 2 * len(prose) >= len(self.cells)
        self.words = fmean(counts) if counts and self.textual else 0.0

    @property
    def repeats(self) -> bool:
        cells = [cell for cell in self.cells if not _is_blank(cell)]
        return len(cells) > 1 and len(set(cells)) <= len(cells) / 2

    @property
    def chosen_from_a_list(self) -> bool:
        cells = [cell for cell in self.cells if not _is_blank(cell)]
        if self.picked or (cells and all(reads_as("choice", cell) for cell in cells)):
            return True
        once = sum(cells.count(cell) == 1 for cell in cells)
        return len(cells) >= 12 and once < len(cells) / 10 and self.words < _SENTENCE

    @property
    def sentences(self) -> bool:
        return self.words >= _SENTENCE and not self.repeats

    @property
    def written(self) -> bool:
        """Whether the reviewer wrote it, even if there are other such columns."""
        if self.role not in WRITTEN or not self.textual or self.name_words & known("derived"):
            return False
        if self.role == "question":
            free = self.open or self.sentences or (self.words >= 2 and self._numbered)
            return (free or (not self.cells and self._numbered)) and not self.chosen_from_a_list
        if self.role == "title":
            return self.plain
        main = self.plain and self.role == "body" and bool(self.name_words & {"text", "body"})
        stamp = self.role == "body" and self.words < 2 and len(self.cells) > 1 == len({*self.cells})
        if main or (self.plain and not self.chosen_from_a_list and not stamp):
            return True
        # "Delivery comments" are comments, but a "comment thread" is something else.
        headed = not known("body", "side").isdisjoint(name_key(self.name).split()[-1:])
        fewest = 1.5 if headed else 3 if self.role == "side" else _SENTENCE
        return self.words >= fewest and not self.repeats

    @property
    def _numbered(self) -> bool:
        """Whether a number such as ``Q7`` is all that is known of the question."""
        return all(any(map(str.isdigit, word)) or word == "text" for word in self.name_words)


def prose_of(cell: object) -> str:
    """A cell as text, with a line for each item if it is a list of texts."""
    if isinstance(cell, list) and all(isinstance(item, str) for item in cell):
        return "\n".join(cell)
    return cell_text(cell)


def _is_data(text: str) -> bool:
    lone = " " not in text and ("@" in text or text.startswith(("http", "www.")))
    return lone or text.startswith(("[{", "['", '["', "{")) or text.casefold() in ("true", "false")


def _is_blank(cell: str) -> bool:
    return reads_as("blank", cell) or reads_as("no side", cell)


def _names_the_product(title: Candidate, columns: Sequence[Candidate]) -> bool:
    """A bare ``title`` is the review's in some exports, and the product's in others."""
    if title.name_words & known("body"):
        return False
    others = [column for column in columns if column is not title]
    if title.name_words & {"title"} and any(c.role == "title" and c.written for c in others):
        return True
    named = any(
        c.name_words & known("product") and not c.name_words & {"id", "url", "price", "description"}
        for c in others
    )
    if named or not title.name_words & {"title"}:
        return False
    has_body = any(column.role == "body" and column.written for column in others)
    catalogue = any(
        column.name_words <= known("catalogue") for column in others if column.name_words
    )
    # Short verdicts such as "Great" repeat as well, but many titles then stand only once.
    once = sum(title.cells.count(cell) == 1 for cell in title.cells)
    capitals = all(word[0] == word[0].upper() for cell in title.cells for word in cell.split()[:3])
    models = capitals and title.words >= 3 and once < len(title.cells) / 2
    return (has_body and catalogue) or models or (title.repeats and once <= len(title.cells) / 5)


def written_columns(columns: Sequence[Candidate], source: str) -> list[str]:
    """The names of the columns that the reviewer wrote, in the file's order."""
    chosen = [c for c in columns if c.written]
    chosen = [c for c in chosen if c.role != "title" or not _names_the_product(c, columns)]
    if not any(c.role != "title" and (c.cells or c.role == "body") for c in chosen):
        chosen += _likeliest(columns, bool(chosen), source)
    return [column.name for column in columns if column in chosen]


def _likeliest(columns: Sequence[Candidate], has_title: bool, source: str) -> list[Candidate]:
    """The body of the review, where no name says so beyond doubt."""
    textual = [c for c in columns if c.textual and (c.cells or len(columns) == 1)]
    unknown = [c for c in textual if c.role in ("unknown", "question")]
    vague = [c for c in textual if c.role == "vague" and c.words >= 2]
    prose = [c for c in unknown if c.words >= 2 and not c.chosen_from_a_list]
    prose = [c for c in prose if not c.repeats] or prose
    named = [c for c in textual if c.role in ("body", "side")]
    tiers = (
        [c for c in named if c.words >= 2],
        [c for c in (*prose, *vague) if c.sentences and not c.name_words & known("reply")],
        prose if not vague or not has_title else [],
        vague,
        named,
        [] if has_title else unknown,
        [] if has_title or len(columns) > 1 else list(columns),
    )
    found = next(filter(None, tiers), [])
    if len(found) > 1:
        of_products = any(c.name_words & known("product") for c in columns)
        described = [c for c in found if "description" in c.name_words and of_products]
        found = [c for c in found if c not in described] or found
    replied = has_title and any(c.name_words & known("reply") for c in found)
    if len(found) > 1 or replied or not (found or has_title):
        names = listed(c.name for c in (found if len(found) > 1 else columns))
        raise RulekitError(
            f"{source}: cannot tell which columns hold the reviews. Give --text-column, once for "
            f"each, with: {names}."
        )
    return found
