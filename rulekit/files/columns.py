"""Finding the review, the id and the kept fields among a table's columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import Any

from rulekit.errors import RulekitError
from rulekit.files.formats import ReadOptions
from rulekit.messages import say
from rulekit.records import Review

SAMPLE = 200
ERROR = "\0error"
"""The key under which a reader notes what is wrong with a row."""

_BODY = frozenset("text body content contents".split())
_REVIEW = frozenset(
    "review reviews comment comments feedback verbatim opinion remarks message sentence".split()
)
_OTHER = frozenset(
    """title headline heading subject summary reply replies response answer description url link
    image photo name author reviewer username id sku asin date time rating stars score count number
    type status language category brand address location email""".split()
)
_SELLER = frozenset(
    "owner seller merchant shop store manager management developer company business".split()
)
_OTHER_UNLESS_ALONE = frozenset({"product", "item", "user", "customer", "hotel"})
_LAST_RESORT = ("response", "responses", "answer", "description")
"""Names of the review in a survey, and of something else beside a better candidate."""


def name_key(name: str) -> str:
    """A column's name without case, spacing or punctuation: ``Review_Text`` is ``review text``."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return " ".join(re.split(r"[\s_.\-/:*()\ufeff]+", spaced)).strip()


def is_named(name: str, wanted: str) -> bool:
    return name_key(name).replace(" ", "") == name_key(wanted).replace(" ", "")


def review_rank(name: str) -> int:
    """How plainly a name means the review: from 3 for ``review text`` to -1 for ``title``."""
    words = set(name_key(name).split())
    if words == {"review", "description"}:
        return 3
    if words & _OTHER or (words & _SELLER and not words & {"review", "reviews", "feedback"}):
        return -1
    if words & _BODY:
        return 3 if words & _REVIEW else 2
    if words & _REVIEW:
        return 2 if words & {"review", "reviews"} and not words & _SELLER else 1
    return -1 if words and words <= _OTHER_UNLESS_ALONE else 0


def names_review(cells: Iterable[str], wanted: str | None) -> bool:
    """Whether a row has the wanted column's name, or one that can only be a review column's."""
    if wanted:
        return any(is_named(cell, wanted) for cell in cells)
    known = _BODY | _REVIEW | _OTHER_UNLESS_ALONE
    short = (cell for cell in cells if len(cell) < 40)
    return any(review_rank(cell) > 0 and known.issuperset(name_key(cell).split()) for cell in short)


def cell_text(value: object) -> str:
    """A cell as text. An empty one is the empty string."""
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def reviews_from(
    rows: Iterable[Mapping[str, Any]], options: ReadOptions, source: str, names: Sequence[str] = ()
) -> Iterator[Review]:
    """Turn named cells into reviews. ``names`` are the columns, if known before the rows."""
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE))
    names = names or [n for n in dict.fromkeys(chain.from_iterable(sample)) if n != ERROR]
    if not names:
        if sample and ERROR in sample[0]:
            raise RulekitError(str(sample[0][ERROR]))
        if not sample:
            return
    if options.text_column:
        text = find_column(options.text_column, names, source, "--text-column")
    else:
        text = _evident_column(names, sample, source)
        say(f"{source}: the reviews are in the column '{text}'.")
    ids = [name for name in names if name_key(name) in ("id", "review id")][:1]
    if options.id_column:
        ids = [find_column(options.id_column, names, source, "--id-column")]
    kept = {
        name: find_column(name, names, source, "--keep") for name in options.keep if name != "*"
    }
    if "*" in options.keep:
        kept |= {name: name for name in names if name not in (text, *ids, *kept.values())}
    for row in chain(sample, rows):
        value, error = row.get(text), row.get(ERROR)
        if isinstance(value, list | dict):
            value, error = "", f"'{text}' holds a list, not text"
        fields = {name: row.get(column) for name, column in kept.items()}
        yield Review(
            cell_text(value), cell_text(row.get(ids[0])) if ids else None, fields, error=error
        )


def find_column(wanted: str, names: Sequence[str], source: str, option: str) -> str:
    """The column with a name, whatever its case and spacing."""
    found = [n for n in names if n == wanted] or [n for n in names if is_named(n, wanted)]
    if len(found) == 1:
        return found[0]
    problem = "several columns are named" if found else "there is no column"
    raise RulekitError(f"{source}: {problem} '{wanted}'. {option} takes one of: {_listed(names)}.")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"'{name[:60]}'" for name in islice(names, 60))


def _evident_column(names: Sequence[str], sample: Sequence[Mapping[str, Any]], source: str) -> str:
    words = {name: _words_a_cell([row.get(name) for row in sample]) for name in names}
    # A column that is named as the review counts unless it holds numbers, such as stars.
    ranks = {name: review_rank(name) for name in names if words[name] != 0}
    best = max(ranks.values(), default=0)
    candidates = [name for name in ranks if ranks[name] == best]
    if best > 0:
        # A column with a vaguer name is a rival if it holds more prose.
        most = max(3, *(words[name] or 0 for name in candidates))
        candidates += [
            name for name in ranks if 0 < ranks[name] < best and (words[name] or 0) > most
        ]
    else:
        candidates = [name for name in candidates if best == 0 and (words[name] or 0) >= 2]
    if len(candidates) > 1:
        candidates = [name for name in candidates if (words[name] or 0) > 1] or candidates
    if not candidates:
        prose = (name for name in ranks if (words[name] or 0) >= 2)
        candidates = [name for name in prose if name_key(name) in _LAST_RESORT]
    if not candidates:
        candidates = [name for name in ranks if ranks[name] >= 0] if len(names) > 1 else list(names)
    if len(candidates) != 1:
        raise RulekitError(
            f"{source}: cannot tell which column holds the reviews. Give --text-column with one "
            f"of: {_listed(candidates or names)}."
        )
    chosen = candidates[0]
    like_data = chosen.endswith((".", "!")) or any(name.isdecimal() for name in names[:1])
    if like_data or (len(names) == 1 and best <= 0 and " " in chosen and "?" not in chosen):
        raise RulekitError(
            f"{source}: the first row ('{chosen[:60]}') looks like a review, not a header. Add a "
            "header row, or give that name with --text-column if it is one."
        )
    return chosen


def _words_a_cell(cells: Sequence[object]) -> float | None:
    """The mean count of words in the filled cells, with none for numbers and links."""
    filled = [text for cell in cells if (text := cell_text(cell).strip())]
    if not filled:
        return None
    prose = (t for t in filled if any(map(str.isalpha, t)) and not t.startswith(("http", "[", "{")))
    counts = [max(len(text.split()), 0 if text.isascii() else len(text) // 8) for text in prose]
    return fmean(counts) if 2 * len(counts) >= len(filled) else 0
