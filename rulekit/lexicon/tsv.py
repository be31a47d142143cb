"""Lexicon files: a table with a ``term`` column, as typed or as a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from rulekit.errors import RulekitError, unknown
from rulekit.files.cells import unguard
from rulekit.files.paths import files_in
from rulekit.files.text import read_text
from rulekit.graph.tags import UPOS
from rulekit.lexicon.entries import BUNDLED, LEARNED, PUBLIC, USER, Entry, Source, normalise
from rulekit.lexicon.public import read_public

SUFFIXES = (".tsv", ".csv", ".txt", ".tff")
_POLARITIES = {"positive": 2.0, "negative": -2.0, "neutral": 0.0}


def read_lexicons(path: Path, rank: int = USER) -> list[Source]:
    """Read a file or a folder of them. A file adds to the lexicon that has its name.

    A user's file with polarities adds to ``opinions`` as well, whatever its name.
    """
    sources = []
    for file in files_in(path, SUFFIXES, "lexicon"):
        name = file.name.partition(".")[0].casefold().replace(" ", "_")
        if rank == BUNDLED:
            sources.append(Source(name, file.name, partial(_entries, file), rank))
            continue
        if public := read_public(file):
            sources.append(Source("opinions", file.name, public.copy, PUBLIC))
            continue
        rows = [(row, _entry(file, number, row)) for number, row in read_rows(file)]
        graded = any(entry.score is not None or entry.removed for _, entry in rows)
        for level, unedited in ((rank, False), (LEARNED, True)):
            entries = [entry for row, entry in rows if is_unedited(row) == unedited]
            sources.append(Source(name, file.name, entries.copy, level, graded))
    return sources


def is_unedited(row: Mapping[str, str]) -> bool:
    """Whether a row is as ``rulekit learn`` wrote it. If so, it does not speak for the user."""
    return row.get("learned", "").casefold() == (row.get("polarity", "").casefold() or "yes")


def _entries(file: Path) -> list[Entry]:
    return [_entry(file, number, row) for number, row in read_rows(file)]


def read_rows(file: Path) -> list[tuple[int, dict[str, str]]]:
    """Each row with a term: its line number, and its cells by the column's name in lower case."""
    lines = [
        (number, line)
        for number, line in enumerate(read_text(file).split("\n"), 1)
        if line.strip(' \t,;"') and not line.lstrip(' "').startswith("#")
    ]
    for at, (_, line) in enumerate(lines[:10]):
        delimiter = max("\t;,", key=line.count)
        header = [name.casefold() for name in _cells(line, delimiter)]
        if len(header) > 1 or not at:  # alone on a later line, "word" is a term
            header = ["term" if name in ("word", "phrase") else name for name in header]
        if "term" in header:
            lines = lines[at + 1 :]
            break
    else:
        header = ["term", "polarity"]
        delimiter = max("\t;,", key=lambda mark: sum(mark in line for _, line in lines))
    rows = [(n, dict(zip(header, _cells(line, delimiter), strict=False))) for n, line in lines]
    return [(number, row) for number, row in rows if row.get("term")]


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [unguard(cell.strip()) for cell in cells]


def _entry(file: Path, number: int, row: dict[str, str]) -> Entry:
    try:
        return _parse(row)
    except ValueError as error:
        raise RulekitError(f"{file}:{number}: {error}") from error


def _parse(row: dict[str, str]) -> Entry:
    polarity = row.get("polarity", "").casefold()
    polarity = {"pos": "positive", "neg": "negative", "neu": "neutral"}.get(polarity, polarity)
    if re.fullmatch(r"[-+\u2212]?[\d.,]+", polarity):
        row, polarity = {"score": polarity} | row, ""
    score = _POLARITIES.get(polarity)
    if polarity and polarity != "none" and score is None:
        raise ValueError(
            unknown("polarity", polarity, [*_POLARITIES, "none"])
            + " (a file with other columns needs a header that starts with 'term')"
        )
    if text := row.get("score", "").replace(",", ".").replace("\u2212", "-"):
        try:
            number = float(text)
        except ValueError:
            raise ValueError(f"the score '{text}' is not a number") from None
        if not -4 <= number <= 4:
            raise ValueError(f"the score {text} is not between -4 and 4")
        # The word is what people edit, so it decides the sign where both are given.
        score = number if score is None else score / 2 * (abs(number) or 2)
    upos = frozenset(filter(None, row.get("upos", "").upper().replace(" ", "").split("|")))
    for tag in upos - UPOS:
        raise ValueError(unknown("tag", tag, UPOS))
    aspects = frozenset(normalise(a) for a in row.get("aspect", "").split("|") if a.strip())
    return Entry(row["term"], score, upos, aspects, polarity == "none")


def write_lexicon(file: Path, entries: Iterable[Entry]) -> None:
    """Write entries so that ``read_lexicons`` gives them back."""
    with file.open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream, delimiter="\t", lineterminator="\n")
        table.writerow(["term", "score", "upos", "aspect", "polarity"])
        for entry in entries:
            tags, aspects = "|".join(sorted(entry.upos)), "|".join(sorted(entry.aspects))
            table.writerow([entry.term, entry.score, tags, aspects, "none" * entry.removed])
