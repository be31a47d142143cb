"""Lexicon files: a table with a ``term`` column, as typed or as a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import repeat
from pathlib import Path

from rulekit.disk.cells import unguard
from rulekit.disk.columns import known, name_key, reads_as
from rulekit.disk.delimited import rows_of, split
from rulekit.disk.paths import files_in
from rulekit.disk.text import read_text
from rulekit.errors import RulekitError, unknown
from rulekit.graph import KINDS
from rulekit.graph.tags import UPOS
from rulekit.lexicon.entries import BUNDLED, LEARNED, PUBLIC, USER, Entry, Source, normalise
from rulekit.lexicon.public import read_public

SUFFIXES = (".tsv", ".csv", ".txt", ".tff")
_POLARITIES = {"positive": 2.0, "negative": -2.0, "neutral": 0.0}
_COLUMNS = ("polarity", "upos", "aspect", "kind", "topic")
_SHORT = {"pos": "positive", "neg": "negative", "neu": "neutral"}
_TYPED = re.compile(r"(.{1,200}?)( ?[:=|] ?| - | +)([^\s:=|]+)")
_LONGEST_LINE = 100_000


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
        "\n"
        if not line.strip(' \t,;"') or line.lstrip(' "').startswith(("#", "```"))
        else f"{line}\n"
        for line in read_text(file).split("\n")
    ]
    if longest := next((n for n, line in enumerate(lines, 1) if len(line) > _LONGEST_LINE), 0):
        raise RulekitError(f"{file}:{longest}: a line has at most {_LONGEST_LINE:,} characters.")
    filled = [at for at, line in enumerate(lines) if line != "\n"]
    typed = not any(re.search(r"[\t;]|(?<!\d),|,(?!\d)", lines[at]) for at in filled)
    if typed and filled and lines[filled[0]].strip().casefold() not in known("term"):
        lines = _tabbed(lines, file)
    for at in filled[:10]:
        mark = max("\t;,", key=lines[at].count)
        header = [unguard(name.strip()).casefold() for name in split(lines[at], mark)]
        if "term" not in header and (len(header) > 1 or at == filled[0]):
            # Alone on a later line, or beside a polarity, "word" is a term.
            terms = [name for name in header if name in known("term")]
            if terms and not any(map(_is_polarity, header)):
                header[header.index(terms[0])] = "term"
        if "term" in header:
            break
    else:
        at, header = -1, ["term", "polarity"]
        mark = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    found = rows_of(lines[at + 1 :], mark, len(header), at + 2, spaced=True)
    rows = [
        (number, {name: unguard(cell).strip() for name, cell in zip(header, cells, strict=False)})
        for number, cells, _ in found
    ]
    rows = [(number, row) for number, row in rows if row.get("term")]
    if len(rows) > 2 and _is_total(rows[-1][1], [row for _, row in rows[:-1]]):
        rows.pop()
    if name := _polarity_column(header, [row for _, row in rows]):
        rows = [(number, row | {"polarity": row.get(name, "")}) for number, row in rows]
    return rows


def _is_total(last: Mapping[str, str], others: Sequence[Mapping[str, str]]) -> bool:
    """Whether a row is a spreadsheet's sum of the scores above it."""
    scores = [row.get("score", "").replace(",", ".") or "0" for row in (last, *others)]
    with suppress(ValueError):
        total = round(sum(map(float, scores[1:])) - float(scores[0]), 2) == 0
        return total and bool(last.get("score")) and reads_as("total", last["term"])
    return False


def _is_polarity(cell: str) -> bool:
    return _SHORT.get(cell.casefold(), cell.casefold()) in (*_POLARITIES, "none")


def _is_score(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+\u2212]?(?:[0-4](?:[.,]\d+)?|[.,]\d+)", cell))


def _polarity_column(header: Sequence[str], rows: Sequence[Mapping[str, str]]) -> str | None:
    """The column that gives the polarity under another name, if none has the usual ones."""
    for name in () if {"polarity", "score"} & set(header) else header:
        cells = [row[name] for row in rows if row.get(name) and name != "term"]
        words = set(name_key(name).split())
        scored = words & known("score") and all(map(_is_score, cells))
        if cells and (
            words & (known("polarity") | {"score"}) or scored or all(map(_is_polarity, cells))
        ):
            return name
    return None


def _tabbed(lines: Sequence[str], file: Path) -> list[str]:
    """Lines such as ``sick positive`` or ``sick: -2``, with a tab after the term."""
    parted = {line: _TYPED.fullmatch(line.strip()) for line in lines if line != "\n"}
    found = {
        line: match
        for line, match in parted.items()
        if match and (_is_polarity(match[3]) or _is_score(match[3]) or _is_header(match))
    }
    # "false positive" and "playstation 4" are terms, among others that end otherwise.
    if 2 * len(found) < len(parted) or file.name.casefold().startswith("aspects."):
        return list(lines)
    if found and all(m[3].isdecimal() and m[2] == " " for m in found.values()):
        if len(found) < len(parted):
            return list(lines)
        raise RulekitError(
            f"{file}: cannot tell whether '{min(found).strip()}' is a term, or a term and its "
            "score. Put a tab or a comma before a score, or start the file with the line 'term'."
        )
    return [f"{m[1]}\t{m[3]}\n" if (m := found.get(line)) else line for line in lines]


def _is_header(match: re.Match[str]) -> bool:
    return match[1].casefold() in known("term") and match[3].casefold() in {
        "score",
        *known("polarity"),
    }


def _entry(file: Path, number: int, row: dict[str, str]) -> Entry:
    try:
        return Entry(
            row["term"], *_parse(row.get("score"), *map(row.get, _COLUMNS, repeat("")))[1:]
        )
    except ValueError as error:
        raise RulekitError(f"{file}:{number}: {error}") from error


@lru_cache(1000)
def _parse(
    scored: str | None, polarity: str, tags: str, aspect: str, said: str, topic: str
) -> Entry:
    """An entry without its term. Many rows differ in nothing else."""
    polarity = _SHORT.get(polarity.casefold(), polarity.casefold())
    if re.fullmatch(r"[-+\u2212]?[\d.,]+", polarity):
        scored, polarity = polarity if scored is None else scored, ""
    score = _POLARITIES.get(polarity)
    if polarity and polarity != "none" and score is None:
        raise ValueError(
            unknown("polarity", polarity, [*_POLARITIES, "none"])
            + " (a file with other columns needs a header that starts with 'term')"
        )
    if text := (scored or "").replace(",", ".").replace("\u2212", "-"):
        try:
            number = float(text)
        except ValueError:
            raise ValueError(f"the score '{text}' is not a number") from None
        if not -4 <= number <= 4:
            raise ValueError(f"the score {text} is not between -4 and 4")
        # The word is what people edit, so it decides the sign where both are given.
        score = number if score is None else score / 2 * (abs(number) or 2)
    upos = frozenset(filter(None, tags.upper().replace(" ", "").split("|")))
    for tag in upos - UPOS:
        raise ValueError(unknown("tag", tag, UPOS))
    aspects = frozenset(normalise(a) for a in aspect.split("|") if a.strip())
    kind = next((kind for kind in KINDS if kind == said.casefold()), None)
    return Entry("", score, upos, aspects, polarity == "none", kind=kind, topic=topic or None)


def write_lexicon(file: Path, entries: Iterable[Entry]) -> None:
    """Write entries so that ``read_lexicons`` gives them back."""
    with file.open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream, delimiter="\t", lineterminator="\n")
        table.writerow(["term", "score", "upos", "aspect", "polarity", "kind", "topic"])
        for entry in entries:
            tags, aspects = "|".join(sorted(entry.upos)), "|".join(sorted(entry.aspects))
            said = "none" * entry.removed, entry.kind, entry.topic
            table.writerow([entry.term, entry.score, tags, aspects, *said])
