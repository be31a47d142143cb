"""``--where`` and ``--compare``: the reviews and findings that meet some conditions."""

import datetime as dt
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rulekit.disk.columns import find_column, is_named
from rulekit.errors import RulekitError, unknown
from rulekit.graph import KINDS, fold
from rulekit.summary.analysis import Analysis
from rulekit.summary.collection import NEITHER, SIDES, Numbers

_CONDITION = re.compile(r"(.+?)\s*(>=|<=|!=|=|>|<|~)\s*(.*)", re.DOTALL)
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


@dataclass(frozen=True)
class Selection:
    """``matching`` reviews meet the conditions, and ``reviews`` are those less the repeated ones.

    ``findings`` are theirs that meet the conditions, but for what is said of rivals.
    ``allowed`` marks all the findings that meet the conditions on findings.
    """

    matching: Numbers
    reviews: Numbers
    findings: Numbers
    allowed: Numbers


def select(analysis: Analysis, conditions: Sequence[str], option: str = "--where") -> Selection:
    """All conditions must hold, but of several ``=`` on one column, one is enough."""
    findings = analysis.findings
    tests: dict[tuple[bool, object], Numbers] = {}
    for number, condition in enumerate(conditions):
        if not (parts := _CONDITION.fullmatch(condition.strip())):
            raise RulekitError(
                f"{option} takes COLUMN=VALUE, or !=, <, <=, >, >= or ~, and not '{condition}'."
            )
        column, of_findings, passed = _Test(analysis, option, *parts.groups()).run()
        key = of_findings, column if parts[2] == "=" else number
        tests[key] = tests.get(key, False) | passed
    wanted, allowed = np.ones(findings.size, bool), np.ones(len(findings.review), bool)
    for (of_findings, _), passed in tests.items():
        mask = allowed if of_findings else wanted
        mask &= passed
    own = allowed & (findings.other == 0)
    if any(of_findings for of_findings, _ in tests):
        wanted &= np.bincount(findings.review[own], minlength=findings.size) > 0
    reviews = findings.once(matching := np.flatnonzero(wanted))
    counted = np.flatnonzero(own & np.isin(findings.review, reviews))
    return Selection(matching, reviews, counted, allowed)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return np.nan


@dataclass
class _Test:
    analysis: Analysis
    option: str
    column: str
    sign: str
    value: str

    def run(self) -> tuple[str, bool, Numbers]:
        """The column's own name, whether it is one of findings, and which rows pass."""
        analysis, findings = self.analysis, self.analysis.findings
        timeline = analysis.timeline
        own = {"text": "text", "id": "id", "topic": "topic", "kind": "kind"}
        own |= {"stars": analysis.stars_column} if analysis.stars_column else {}
        own |= {"date": timeline.name} if timeline else {}
        own |= {name: name for name in findings.finding_fields}
        own |= {"category": "topic"} if analysis.categorised else {}
        # A kept column goes before a finding's, which can still be had as "finding.topic".
        names = [*findings.fields]
        names += [f"finding.{n}" if any(is_named(f, n) for f in names) else n for n in own]
        name = find_column(self.column, names, "the results", self.option)
        kept = name in findings.fields
        name = name if kept else own[name.removeprefix("finding.")]
        if not kept and name in findings.finding_fields:
            return name, True, self._by_cell(findings.finding_fields[name])
        if name == analysis.stars_column:
            return name, False, self._by_number(analysis.stars)
        if timeline and name == timeline.name:
            return name, False, self._by_day(timeline.days)
        if kept or name in ("text", "id"):
            cells = findings.fields.get(name) or (findings.ids if name == "id" else findings.texts)
            return name, False, self._by_cell(cells)
        if name == "topic":
            return name, True, self._by_cell(findings.topics)[findings.topic]
        passed = self._by_cell([*SIDES[:NEITHER], *KINDS])
        if fold(self.value) in SIDES:
            return name, True, np.append(passed[:NEITHER], self.sign == "!=")[findings.side]
        return name, True, passed[NEITHER:][findings.kind]

    def _ordered(self) -> Callable[[Any, Any], Any]:
        if self.sign not in _ORDERS:
            raise RulekitError(f"{self.option}: '~' is for text, and '{self.column}' is not.")
        return _ORDERS[self.sign]

    def _by_number(self, numbers: Numbers) -> Numbers:
        if np.isnan(number := _number(self.value)):
            raise RulekitError(f"{self.option}: '{self.value}' is no number.")
        return self._ordered()(numbers.round(6), number)

    def _by_day(self, days: Numbers) -> Numbers:
        if not _DATE.fullmatch(self.value):
            raise RulekitError(
                f"{self.option}: write a date as 2024-03-31, 2024-03 or 2024, not '{self.value}'."
            )
        holds, size = self._ordered(), len(self.value)
        known = (day for day in set(days.tolist()) if day)
        passing = [d for d in known if holds(dt.date.fromordinal(d).isoformat()[:size], self.value)]
        return np.isin(days, passing)

    def _by_cell(self, cells: Sequence[str]) -> Numbers:
        value, number = fold(self.value), _number(self.value)
        if self.sign == "~":
            return _marks(cells, (cell for cell in set(cells) if value in fold(cell)))
        if self.sign not in ("=", "!="):
            return self._by_number(np.array(list(map(_number, cells))))
        equal = {cell for cell in set(cells) if fold(cell) == value}
        # 4 is 4.0, but version 1.1 is not 1.10.
        equal = equal or {cell for cell in set(cells) if _number(cell) == number}
        if not equal:
            known = (cell[:60] for cell in set(cells) if cell)
            raise RulekitError(f"{self.option} {self.column}: {unknown('value', value, known)}.")
        return _marks(cells, equal) ^ (self.sign == "!=")


def _marks(cells: Sequence[str], chosen: Iterable[str]) -> Numbers:
    return np.fromiter(map(set(chosen).__contains__, cells), bool, len(cells))
