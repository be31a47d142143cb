"""Finding a table's header among titles, notes and the further headers of survey tools."""

import re
from collections.abc import Sequence
from statistics import median_high

from rulekit.disk.columns import WRITTEN, is_named, is_plain, known, matching, name_key, role

WITHIN = 30
"""How many filled rows may stand above a header."""
Cells = Sequence[str]


def filled(cells: Cells) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a date or a time."""
    return bool(re.fullmatch(r"[-+]?\d[\d\s.,:/TZ+%-]*", cell.strip()))


def _is_name(cell: str) -> bool:
    return is_plain(cell) or (len(cell) < 300 and role(cell) == "question")


def is_surely_header(cells: Cells) -> bool:
    return any(name_key(cell) in known("surely a header") for cell in cells if len(cell) < 20)


def is_evident(cells: Cells) -> bool:
    """Whether a row is a header beyond doubt: most of its cells are usual names."""
    names = filled(cells)
    count = sum(is_plain(name) or bool(re.fullmatch(r".{,300}\?|Q\d+", name)) for name in names)
    if any(cell.startswith(" ") for cell in cells) and not is_surely_header(cells):
        return False  # prose, cut at its commas
    return count >= 2 and 2 * count > len(names) and not any(map(is_value, names))


def names_review(cells: Cells, wanted: Sequence[str] = ()) -> bool:
    """Whether a row has a wanted column's name, or else one that a review's column would have."""
    names = [cell for cell in filled(cells) if len(cell) < 300]
    if wanted:
        return any(matching(name, names) for name in wanted)
    return any(_is_name(name) and role(name) in WRITTEN for name in names)


def _is_survey_row(cells: Cells, above: Cells) -> bool:
    """Whether a row is a second header, as SurveyMonkey and Qualtrics write them."""
    if any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in cells):
        return True
    if any(map(is_value, filled(cells))) or len(filled(above)) < 2:
        return False
    if not cells[0].strip() and all(re.fullmatch(r"-+|\(.*\)|\[.*\]", c) for c in filled(cells)):
        return bool(filled(cells))  # units
    keys = set(map(name_key, cells))
    again = sum(is_named(a, b) for a, b in zip(cells, above, strict=False) if a.strip())
    return (
        "open ended response" in keys
        or ("response" in keys and not cells[0].strip())
        or again >= 2
        or (again == 1 and any(role(a) == "question" and is_named(a, a[:4]) for a in above))
        or list(above[:2]) == ["V1", "V2"]
    )


def survey_rows(rows: Sequence[Cells], at: int) -> int:
    """How many rows after the header are further headers."""
    later = list(enumerate(rows[at + 1 : at + 3], 1))
    if len(later) == 2 and not _is_survey_row(later[1][1], ()):
        later.pop()
    return max((count for count, cells in later if _is_survey_row(cells, rows[at])), default=0)


def _is_one_column(rows: Sequence[Cells]) -> bool:
    """Whether rows have further cells only where a comma stands in their prose."""
    split = [cells[1:] for cells in rows if filled(cells[1:])]
    prose = sum(all(cell.startswith(" ") for cell in cells if cell) for cells in split)
    ragged = len(rows) > 3 and len({len(cells) for cells in rows[2:]}) > 1
    return len(rows[0]) == 1 and (2 * prose >= len(split) or (ragged and names_review(rows[0])))


def header_at(rows: Sequence[Cells], wanted: Sequence[str] = ()) -> int:
    """The place of the header among a table's first filled rows."""
    top = rows[:WITHIN]
    counts = [len(filled(cells)) for cells in top]
    evident = [
        at
        for at, cells in enumerate(top)
        if is_evident(cells) and not (at and _is_survey_row(cells, top[at - 1]))
    ]
    if not evident and (max(counts) == 1 or _is_one_column(top)):
        return next((at for at, cells in enumerate(top[:5]) if names_review(cells, wanted)), 0)
    if wanted and (naming := [at for at, cells in enumerate(top) if names_review(cells, wanted)]):
        return next((at for at in naming if counts[at] > 1), naming[0])
    usual = median_high(counts[len(top) // 2 :])
    for at, cells in enumerate(top):
        names = filled(cells)
        # pandas leaves the column of its index without a name.
        indexed = len(cells) == 2 and not cells[0].strip() and names_review(cells)
        if len(names) < 2 and (evident or usual > 1) and not indexed:
            continue
        if at in evident[:1] and not any(counts[n] > len(names) for n in evident if n < at + 3):
            return at
        # Above an evident header stand notes, such as "Exported:, 2 May", or groups of columns.
        noted = names[0].endswith(":") or any(re.search(r"\d", name) for name in names[1:2])
        below = next((filled(top[n]) for n in evident if n > at), [])
        plainer = all(map(_is_name, below)) and not names_review(cells)
        if below and (noted or plainer or len(below) > len(names)):
            continue
        if names[0].endswith(":") and len(names) == 2 and not names[1].endswith(":"):
            continue
        full = indexed or sum(map(_is_name, names)) >= 2 or 2 * len(names) > usual
        if full and not (noted and len(names) < usual):
            return at
    return 0


def looks_like_data(cells: Cells) -> bool:
    """Whether the row that was found is a review's, so that the table has no header."""
    names = filled(cells)
    usual = sum(map(is_plain, names))
    if any(map(is_value, names)):
        return usual < 2 and not any(name_key(name) in ("text", "review") for name in names)
    if usual or any("?" in name or re.fullmatch(r"[Qq]\d+", name) for name in names):
        return False
    told = [name for name in names if role(name) != "question"]
    fewest = 2 if len(names) == 1 and role(names[0]) == "unknown" else 4
    return any(name.endswith((".", "!")) or len(name.split()) >= fewest for name in told)
