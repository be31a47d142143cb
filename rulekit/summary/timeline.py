"""Reviews in periods of time."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np

from rulekit.messages import warn
from rulekit.summary.collection import Numbers

_MOST_PERIODS, _LONG_GAP, _MOST_STRAY = 38, 2 * 365, 0.2
_PERIODS: dict[str, Callable[[dt.date], str]] = {
    "day": dt.date.isoformat,
    "week": lambda day: (day - dt.timedelta(day.weekday())).isoformat(),
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year} Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}


def _without_strays(days: Numbers) -> Numbers:
    """Of sorted days, drop the few beyond a gap that is longer than all the rest take."""
    while len(days) > 2:
        cut = int(np.diff(days).argmax()) + 1
        stray, rest = sorted((days[:cut], days[cut:]), key=len)
        far = days[cut] - days[cut - 1] > max(_LONG_GAP, 2 * (rest[-1] - rest[0]))
        if not far or len(stray) > max(_MOST_STRAY * len(days), 1):
            break
        days = rest
    return days


class Timeline:
    """By the shortest ``unit`` of which there are not too many.

    For each review, ``days`` has its date's ordinal or 0, and ``period`` its place in ``labels``
    or -1. ``starts`` has each period's first day.
    """

    def __init__(self, name: str, dates: Sequence[dt.date | None]) -> None:
        self.name = name
        days = np.array([date.toordinal() if date else 0 for date in dates])
        first, last = _without_strays(np.sort(days[days > 0]))[[0, -1]].tolist()
        self.days = np.where((first <= days) & (days <= last), days, 0)
        if len(strays := days[days != self.days]):
            warn(
                f"{len(strays):,} date(s) in '{name}' lie far from the rest, such as "
                f"{dt.date.fromordinal(strays[0])}. Those reviews count as undated."
            )
        for unit, label in _PERIODS.items():  # noqa: B007 - the last one stands
            starts = {label(dt.date.fromordinal(day)): day for day in range(last, first - 1, -1)}
            if len(starts) <= _MOST_PERIODS:
                break
        self.unit, self.labels, self.starts = unit, [*starts][::-1], [*starts.values()][::-1]
        self.period = np.searchsorted(self.starts, self.days, "right") - 1

    def recent(self, reviews: Numbers) -> dt.date | None:
        """The start of the period in which the latest third of some reviews begins."""
        days = np.sort(self.days[reviews])
        if not len(days := days[days > 0]):
            return None
        at = bisect_right(self.starts, days[len(days) * 2 // 3]) - 1
        later = (start for start in self.starts[at:] if days[0] < start <= days[-1])
        return next(map(dt.date.fromordinal, later), None)
