"""What kept columns add to a summary: breakdowns, a trend, and what moves the stars."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

import numpy as np
from scipy.optimize import nnls

from rulekit.errors import RulekitError
from rulekit.files.columns import find_column, name_key
from rulekit.files.dates import read_dates
from rulekit.files.stars import Stars, read_stars
from rulekit.gold.columns import STAR_NAMES
from rulekit.messages import warn
from rulekit.summary.collection import NO_ASPECT
from rulekit.summary.sections import Row, Section
from rulekit.summary.tallies import NEGATIVE, POSITIVE, Tallies

EMPTY, OTHERS = "(empty)", "(all others)"
_MOST_VALUES, _MOST_PERIODS, _MOST_WEIGHED = 25, 38, 15
_FEWEST_RATED, _MOST_BREAKDOWNS = 5, 12
_DATE_WORDS = ("date", "time", "timestamp", "created", "posted", "published", "day", "month")
_PERIODS: dict[str, Callable[[dt.date], str]] = {
    "day": dt.date.isoformat,
    "week": lambda day: (day - dt.timedelta(day.weekday())).isoformat(),
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year} Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}


def breakdown(tallies: Tallies, name: str, cells: Sequence[str], ordered: bool = False) -> Section:
    """By the commonest values of a column. Those of an ``ordered`` one are numbers."""
    usual = [value for value, _ in Counter(filter(None, cells)).most_common(_MOST_VALUES)]
    known = set(usual)
    values = [cell if cell in known else OTHERS if cell else EMPTY for cell in cells]
    rest = sorted(set(values) - known)
    order = [*(sorted(usual, key=float) if ordered else usual), *rest]
    rows = list(tallies.by_value(values, order, NO_ASPECT))
    return Section("breakdown", f"By {name}", "", "shares", rows)


def trend(tallies: Tallies, name: str, dates: Sequence[dt.date | None]) -> Section:
    """By the shortest period of which there are not too many."""
    first, last = (pick(filter(None, dates)) for pick in (min, max))
    days = [first + dt.timedelta(count) for count in range((last - first).days + 1)]
    for period, label in _PERIODS.items():  # noqa: B007 - the last one stands
        labels = {day: label(day) for day in days}
        if len(set(labels.values())) <= _MOST_PERIODS:
            break
    values = [labels[day] if day else EMPTY for day in dates]
    order = sorted({*values, *labels.values()}, key=lambda value: (value == EMPTY, value))
    rows = list(tallies.by_value(values, order, NO_ASPECT))
    return Section("trend", f"By {period} of {name}", "", "trend", rows)


def importance(tallies: Tallies, stars: Stars) -> Section:
    """Ridge regression of the stars on whether a review praises or blames each large group."""
    opinions = tallies.opinions
    names = [name for name in tallies.by_size() if name != NO_ASPECT][:_MOST_WEIGHED]
    given = np.array(stars.values, float)
    rated = ~np.isnan(given)
    rows: list[Row] = []
    if names and rated.sum() >= _FEWEST_RATED:
        signs = np.zeros((opinions.size, len(names)), np.float32)
        for column, name in enumerate(names):
            chosen = tallies.members[name]
            for polarity, sign in ((POSITIVE, 1), (NEGATIVE, -1)):
                signs[opinions.review[chosen[opinions.polarity[chosen] == polarity]], column] += (
                    sign
                )
        inputs = signs[rated] - signs[rated].mean(0)
        gram = inputs.T @ inputs + 5 * np.eye(len(names))
        # Praise is not taken to cost stars, so no slope may be negative.
        root = np.linalg.cholesky(gram)
        slopes = nnls(root.T, np.linalg.solve(root, inputs.T @ given[rated]))[0].tolist()
        for name, slope in zip(names, slopes, strict=True):
            chosen = tallies.members[name]
            counts = tallies.counts(chosen)
            blamed = np.unique(opinions.review[chosen[opinions.polarity[chosen] == NEGATIVE]])
            cells = {
                "aspect": name,
                "importance": round(2 * slope, 2),
                "% positive": counts["% positive"],
            }
            cells["stars to gain"] = round(2 * slope * len(blamed) / opinions.size, 3)
            rows.append(Row(cells | {"opinions": counts["opinions"]}, tallies.quotes(chosen)))
    note = (
        "Importance is the gap in stars between a review that praises the aspect and one that "
        "blames it, all else being equal. Stars to gain is the rise in the mean rating if every "
        "complaint became praise. Both are associations, not proven causes."
    )
    rows.sort(key=lambda row: -row.cells["stars to gain"])
    return Section("importance", "What to fix first", note, "importance", rows)


def modelled_ratings(tallies: Tallies) -> Section:
    """The means of a ratings model's output, over the reviews that mention each aspect."""
    rows = []
    for name, rated in tallies.opinions.ratings.items():
        members = tallies.members.get(name)
        if members is None:
            members = np.flatnonzero(
                np.isin(tallies.opinions.review, [number for number, _ in rated])
            )
        cells = {
            "aspect": name,
            "weight": round(fmean(rating.weight for _, rating in rated), 3),
            "rating": round(fmean(rating.rating or 0 for _, rating in rated), 2),
            "reviews": len(rated),
        }
        rows.append(Row(cells, tallies.quotes(members)))
    note = "From the ratings model: each aspect's mean share in the overall rating, and its own."
    rows.sort(key=lambda row: -row.cells["weight"])
    return Section("ratings", "Weight against rating", note, "ratings", rows)


def column_sections(
    tallies: Tallies, by: Sequence[str], stars_column: str | None, date_column: str | None
) -> tuple[list[Section], list[Section]]:
    """What to fix first, and the trend with the breakdowns."""
    fields = tallies.opinions.fields

    def chosen(wanted: str | None, option: str, usual: Iterable[str]) -> str | None:
        if wanted:
            return find_column(
                wanted, list(fields), "the results", f"It needs --keep in extract. {option}"
            )
        fitting = (name for name in fields if set(name_key(name).split()) & set(usual))
        return min(fitting, key=lambda name: len(name_key(name)), default=None)

    first, later, used = [], [], set()
    if name := chosen(date_column, "--date-column", _DATE_WORDS):
        try:
            if not any(dates := read_dates(fields[name], name)):
                raise RulekitError(f"the column '{name}' holds no date.")
            later.append(trend(tallies, name, dates))
            used.add(name)
        except RulekitError as error:
            if date_column:
                raise
            warn(f"There is no trend: {error}")
    if name := chosen(stars_column, "--stars-column", (*STAR_NAMES, "star")):
        stars = read_stars(fields[name])
        if any(value is not None for value in stars.values):
            used.add(name)
            first.append(importance(tallies, stars))
            shown = ["" if value is None else f"{round(value, 1):g}" for value in stars.values]
            later.append(breakdown(tallies, name, shown, ordered=True))
        elif stars_column:
            raise RulekitError(f"the column '{name}' holds no rating.")
    # A column in which nearly every review has its own value breaks nothing down.
    repeating = [n for n in fields if 1 < len(set(fields[n])) <= max(len(fields[n]) / 2, 10)]
    names = [chosen(name, "--by", ()) or name for name in by] or [
        n for n in repeating if n not in used
    ]
    if left := names[_MOST_BREAKDOWNS:] if not by else []:
        warn(f"There is no breakdown by {', '.join(left)}. Name the columns you want with --by.")
    later += [breakdown(tallies, name, fields[name]) for name in names if name not in left]
    return first, later
