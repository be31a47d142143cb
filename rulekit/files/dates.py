"""Dates as exports write them."""

import datetime as dt
import re
from collections.abc import Sequence

from dateutil import parser

from rulekit.errors import RulekitError
from rulekit.files.columns import cell_text

_NUMERIC = re.compile(r"(\d\d?)([./-])(\d\d?)\2\d\d(\d\d)?\b")
_TIME = re.compile(r"[T ,]+\d\d?:\d\d.*")
_UNSTATED = dt.datetime(1, 1, 1)


def _parse(text: str, day_first: bool) -> dt.date | None:
    try:
        if text.isdecimal() and len(text) in (10, 13):  # seconds or milliseconds since 1970
            return dt.datetime.fromtimestamp(int(text[:10]), dt.UTC).date()
        swapped = day_first and bool(_NUMERIC.match(text))
        found = parser.parse(text, default=_UNSTATED, dayfirst=swapped, fuzzy=True, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return found.date() if 1900 < found.year < 2200 else None


def read_dates(cells: Sequence[object], name: str) -> list[dt.date | None]:
    """Whether 03/04 is in March or April follows from the column's other dates."""
    texts = [_TIME.sub("", cell_text(cell).strip())[:80] for cell in cells]
    distinct = set(texts)
    numeric = [match for text in distinct if (match := _NUMERIC.match(text))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in numeric)
    month_first = any(int(match[3]) > 12 for match in numeric)
    if day_first == month_first and (open_ := [m[0] for m in numeric if m[1] != m[3]]):
        raise RulekitError(
            f"cannot tell whether the day or the month comes first in the column '{name}' "
            f"({min(open_)}). Write its dates as 2024-03-31."
        )
    parsed = {text: _parse(text, day_first) for text in distinct}
    return [parsed[text] for text in texts]
