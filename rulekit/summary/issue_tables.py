"""The report's tables of issues, topics and changes. They count reviews."""

import datetime as dt
from collections.abc import Iterator
from typing import Any

import numpy as np

from rulekit.summary.analysis import Analysis
from rulekit.summary.collection import COMPLAINT, NEITHER, SIDES, Numbers, partition
from rulekit.summary.sections import Row, Section
from rulekit.summary.selection import Selection
from rulekit.summary.shares import CHANCE, FEWEST_TESTED, chances, wilson

_LISTS = (
    ("issues", "What to fix first"),
    ("requests", "Requests"),
    ("strengths", "What people like"),
)
"""The name and title of each side's table."""


class IssueTables:
    def __init__(self, analysis: Analysis, selection: Selection) -> None:
        self._analysis, self._findings, self._chosen = analysis, analysis.findings, selection
        self._read = selection.reviews[analysis.read[selection.reviews]]
        self._rated = int((~np.isnan(analysis.stars[self._read])).sum())
        issues, chosen = analysis.issues, selection.findings
        chosen = chosen[np.argsort(-issues.fit[chosen], kind="stable")]
        parts = partition(issues.of[chosen], len(issues.all))
        self._members = [self._one_a_review(chosen[part]) for part in parts]

    def _one_a_review(self, findings: Numbers) -> Numbers:
        return findings[np.sort(np.unique(self._findings.review[findings], return_index=True)[1])]

    def _share(self, count: int) -> Row:
        shares = wilson(count / len(self._read), len(self._read))
        return dict(zip(("% of reviews", "% low", "% high"), shares, strict=True))

    def _ids(self, findings: Numbers) -> list[str]:
        return [self._findings.ids[at] for at in np.unique(self._findings.review[findings])]

    def issues(self, side: int) -> Section:
        """Complaints go by the stars that they cost, if known, and all else by reviews."""
        analysis, findings = self._analysis, self._findings
        rows: list[Row] = []
        for issue, members in zip(analysis.issues.all, self._members, strict=True):
            if issue.side != side or not len(members):
                continue
            row: Row = {"name": issue.name, "topic": findings.topics[issue.topic]}
            row |= {"reviews": len(members), **self._share(len(members))}
            if self._rated:
                stars = analysis.stars[findings.review[members]]
                rated = stars[~np.isnan(stars)]
                row["mean stars"] = round(float(rated.mean()), 2) if len(rated) else None
            if self._rated and side == COMPLAINT and analysis.lost is not None:
                lost = float(analysis.lost[members].sum()) / self._rated
                row["stars lost"] = round(max(lost, 0.0), 4)
            rows.append(row | {"quote": findings.quote(members[0]), "ids": self._ids(members)})
        rows.sort(key=lambda row: (-row.get("stars lost", 0), -row["reviews"]))
        return Section(*_LISTS[side], rows)

    def topics(self) -> Section:
        findings, chosen = self._findings, self._chosen.findings
        rows: list[Row] = []
        parts = partition(findings.topic[chosen], len(findings.topics))
        for topic, part in zip(findings.topics, parts, strict=True):
            members = chosen[part]
            sides = [self._ids(members[findings.side[members] == side]) for side in range(NEITHER)]
            if any(sides):
                counts = zip(("complaints", "requests", "praise"), map(len, sides), strict=True)
                rows.append(
                    {"topic": topic, "reviews": len(set(findings.review[members].tolist()))}
                    | dict(counts)
                    | {f"{name} complain": x for name, x in self._share(len(sides[0])).items()}
                    | {"ids": self._ids(members)}
                )
        rows.sort(key=lambda row: (-row["complaints"], -row["reviews"]))
        return Section("topics", "Categories" if self._analysis.categorised else "Topics", rows)

    def changes(self, title: str, first: Numbers, second: Numbers) -> Section:
        """How each issue's share of the ``first`` reviews differs from that of the ``second``."""
        parts = [np.isin(np.arange(self._findings.size), some) for some in (first, second)]
        sizes = int(parts[0][self._read].sum()), int(parts[1][self._read].sum())
        reviews = [self._findings.review[members] for members in self._members]
        counts = np.array([[part[some].sum() for some in reviews] for part in parts], int)
        tested = np.flatnonzero((counts.sum(0) >= FEWEST_TESTED) & all(sizes))
        rows = []
        for at, chance in zip(tested, chances(counts[:, tested], sizes), strict=True):
            issue, (these, others) = self._analysis.issues.all[at], counts[:, at].tolist()
            more = these * sizes[1] > others * sizes[0]
            rows.append(
                {
                    "name": issue.name,
                    "kind": SIDES[issue.side],
                    "reviews": these,
                    "% of reviews": round(100 * these / sizes[0], 1),
                    "other reviews": others,
                    "% of others": round(100 * others / sizes[1], 1),
                    "adjusted p": float(f"{chance:.2g}"),
                    "change": ("more" if more else "less") if chance < CHANCE else "",
                }
            )
        rows.sort(key=lambda r: (not r["change"], -abs(r["% of reviews"] - r["% of others"])))
        return Section("changes", title, rows)

    def quotes(self) -> tuple[list[str], Iterator[list[Any]]]:
        """A sheet with each review's words on each of its issues, and the findings in none."""
        analysis, findings, chosen = self._analysis, self._findings, self._chosen.findings
        rest = chosen[(analysis.issues.of[chosen] < 0) & (findings.side[chosen] != NEITHER)]
        named = [
            (issue.name, members)
            for issue, members in zip(analysis.issues.all, self._members, strict=True)
        ]
        named.sort(key=lambda pair: (*findings.side[pair[1][:1]], -len(pair[1])))

        def row(name: str, at: int) -> list[Any]:
            review = findings.review[at]
            stars = float(analysis.stars[review])
            day = analysis.timeline.days[review] if analysis.timeline else 0
            return [
                *(name, findings.topics[findings.topic[at]], SIDES[findings.side[at]]),
                *(findings.ids[review], None if np.isnan(stars) else stars),
                *(dt.date.fromordinal(day).isoformat() if day else None, findings.quote(at)),
            ]

        rows = (row(name, at) for name, members in [*named, ("", rest)] for at in members.tolist())
        return ["name", "topic", "kind", "id", "stars", "date", "quote"], rows
