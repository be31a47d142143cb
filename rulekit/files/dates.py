"""Dates as exports write them, and the column that holds the reviews' dates."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice

from dateutil.parser import parserinfo

from rulekit.disk.columns import cell_text, find_column, known, name_key
from rulekit.errors import RulekitError
from rulekit.messages import say, warn

_TIME = re.compile(r"(?:(?<=\d)T|\b)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?", re.I)
_ZONE = re.compile(r"(?:^|(?<= ))(?:Z|UTC|GMT|[A-Z]{1,2}[SDE]T|[+-]\d\d:?\d\d)(?= |$)")
_YEAR, _WORD = r"(?P<year>(?:19|20)\d\d)(?!\d)", r"(?<![^\W\d_])(?P<month>[^\W\d_]{3,})"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_NUMERIC = re.compile(r"(?<![\w./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d\d(?:\d\d)?)(?![\d/-]|\.\d)")
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?<![\w./-]){_YEAR}[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"{_DAY}[ ./-]*(?:de |of )?{_WORD}[ .,/-]*(?:del? )?{_YEAR}",
        rf"{_WORD}[ ./-]*{_DAY}[ ,/-]+{_YEAR}",
        rf"{_YEAR}[ ./-]+{_WORD}[ ./-]+{_DAY}",
        rf"^{_DAY}[ ./-]+{_WORD}[ ./-]+(?P<year>\d\d)$",
        rf"{_WORD}[ .,/-]+(?:del? )?{_YEAR}",
        rf"^{_YEAR}[-/年](?P<month>\d\d?)月?$",
        rf"^(?P<month>\d\d?)[./-]{_YEAR}$",
    )
]
_LANGUAGES = "fr de es it pt nl sv da nb fi pl cs ro hu tr ru uk el id vi".split()
_ENGLISH = parserinfo()
_EXCEL_DAY_ZERO = dt.date(1899, 12, 30)


@lru_cache(1000)
def month_number(word: str) -> int | None:
    """The month that a number, name or abbreviation stands for, in any of the usual languages."""
    if word.isdecimal():
        return int(word)
    if english := _ENGLISH.month(word):
        return english
    import dateparser  # slow to load, so English does without it

    found = dateparser.parse(
        f"15 {word} 2001",
        languages=_LANGUAGES,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    return found.month if found else None


def _from_number(text: str) -> dt.date | None:
    """A year, a spreadsheet's count of days, ``20240331``, or seconds or less since 1970."""
    digits = re.split("[.,]", text)[0]
    if len(digits) == 4 and digits == text:
        return dt.date(int(digits), 1, 1)
    if len(digits) == 5 and 30_000 < int(digits) < 60_000:
        return _EXCEL_DAY_ZERO + dt.timedelta(int(digits))
    if len(digits) in (8, 14):
        return dt.date.fromisoformat(digits[:8])
    if len(digits) in (9, 10, 12, 13, 16, 19):
        return dt.datetime.fromtimestamp(int(digits[: 9 + len(digits) % 3]), dt.UTC).date()
    return None


def _date(year: str, month: int, day: int) -> dt.date:
    return dt.date(int(year) if len(year) == 4 else _ENGLISH.convertyear(int(year)), month, day)


def _parse(text: str, day_first: bool) -> dt.date | None:
    """Only whole known forms are read: a part that is guessed would be wrong without a sign."""
    found = None
    try:
        if re.fullmatch(r"\d+(?:[.,]\d+)?", text) and not _FORMS[-1].match(text):
            found = _from_number(text)
        elif numeric := _NUMERIC.search(text):
            day, month = map(int, numeric.group(1, 3) if day_first else numeric.group(3, 1))
            found = _date(numeric[4], month, day)
        else:
            for match in filter(None, (form.search(text) for form in _FORMS)):
                if number := month_number(match["month"]):
                    found = _date(match["year"], number, int(match.groupdict().get("day", 1)))
                    break
    except (ValueError, OverflowError, OSError):
        return None
    return found if found and 1970 < found.year < 2100 else None


def _without_time(cell: object) -> str:
    text = " ".join(cell_text(cell)[:120].split())
    return " ".join(_ZONE.sub("", _TIME.sub(" ", text)).split()).strip(" ,")


def read_dates(cells: Sequence[object], name: str) -> list[dt.date | None]:
    """Whether 03/04 is in March or April follows from the column's other dates."""
    texts = list(map(_without_time, cells))
    distinct = set(texts)
    numeric = [match for text in distinct if (match := _NUMERIC.search(text))]
    day_first = any(int(match[1]) > 12 for match in numeric)
    month_first = any(int(match[3]) > 12 for match in numeric)
    day_first |= not month_first and any(match[2] == "." for match in numeric)
    if day_first == month_first and (open_ := [m[0] for m in numeric if int(m[1]) != int(m[3])]):
        raise RulekitError(
            f"cannot tell whether the day or the month comes first in the column '{name}' "
            f"({min(open_)}). Write its dates as 2024-03-31."
        )
    parsed = {text: _parse(text, day_first) for text in distinct}
    return [parsed[text] for text in texts]


def _rank(name: str, cells: Sequence[object]) -> tuple[bool, bool, bool] | None:
    """Lower for a likelier column, and none for one that is no candidate."""
    words = set(name_key(name).split())
    sample = list(islice(filter(None, map(_without_time, cells)), 20))
    if words & known("never date") or not sample:
        return None
    named = bool(words & known("date"))
    if not named and not all(
        len(text) < 30
        and re.search(r"(?:19|20)\d\d", text)
        and (_NUMERIC.search(text) or any(form.search(text) for form in _FORMS[:4]))
        for text in sample
    ):
        return None
    return bool(words & known("lesser date")), not words & known("date of the review"), not named


def choose_dates(
    columns: Mapping[str, Sequence[object]], wanted: str | None = None
) -> tuple[str, list[dt.date | None]] | None:
    """The column that holds the reviews' dates, with its dates. It says which it took.

    A ``wanted`` column that cannot be read is an error. Otherwise the next candidate is tried.
    """
    if wanted:
        option = "It needs --keep in extract. --date-column"
        names = [find_column(wanted, list(columns), "the results", option)]
    else:
        ranks = {name: rank for name in columns if (rank := _rank(name, columns[name]))}
        names = sorted(ranks, key=ranks.__getitem__)
    problems = []
    for name in names:
        filled = [text for cell in columns[name] if (text := cell_text(cell).strip())]
        try:
            dates = read_dates(columns[name], name)
            unread = len(filled) - sum(map(bool, dates))
            if not any(dates) or (unread > len(filled) / 2 and not wanted):
                raise RulekitError(f"the column '{name}' holds no date that can be read.")
        except RulekitError as error:
            if wanted:
                raise
            problems.append(str(error))
            continue
        if problems:
            warn(f"Passed over for the trend: {problems[0]}")
        say(f"The dates are in the column '{name}'.")
        if unread:
            warn(f"{unread:,} cell(s) of '{name}' hold no date, and count as empty.")
        return name, dates
    if problems:
        warn(f"There is no trend: {problems[0]}")
    return None
