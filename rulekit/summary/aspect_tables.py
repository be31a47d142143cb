"""The report's tables of aspects, phrases and columns. They count opinions."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from rulekit.graph import POLARITIES, fold
from rulekit.summary.analysis import Analysis
from rulekit.summary.collection import COMPLAINT, NO_ASPECT, Numbers, partition
from rulekit.summary.sections import Row, Section
from rulekit.summary.selection import Selection
from rulekit.summary.shares import wilson
from rulekit.summary.timeline import Timeline

POSITIVE, NEGATIVE = 0, 1
EMPTY, OTHERS = "(empty)", "(all others)"
_MOST_VALUES, _MOST_WEIGHED, _FEWEST_RATED = 25, 15, 5


class AspectTables:
    def __init__(self, analysis: Analysis, selection: Selection) -> None:
        self._analysis, self._findings = analysis, analysis.findings
        self._reviews, self._chosen = selection.reviews, selection.findings
        parts = partition(analysis.group[self._chosen], len(analysis.groups))
        members = zip(analysis.groups, (self._chosen[part] for part in parts), strict=True)
        self._groups = sorted((m for m in members if len(m[1])), key=lambda m: -len(m[1]))

    def _counts(self, chosen: Numbers) -> Row:
        """The share is of opinions that take a side. Its interval counts each review once."""
        polarity = self._findings.polarity[chosen]
        counts = np.bincount(polarity, minlength=len(POLARITIES)).tolist()
        cells = {"opinions": len(chosen), **dict(zip(POLARITIES, counts, strict=True))}
        shares: Sequence[float | None] = (None, None, None)
        if sided := counts[POSITIVE] + counts[NEGATIVE]:
            reviews = len(set(self._findings.review[chosen[polarity <= NEGATIVE]].tolist()))
            shares = wilson(counts[POSITIVE] / sided, reviews)
        return cells | dict(zip(("% positive", "% low", "% high"), shares, strict=True))

    def aspects(self) -> Section:
        rows = []
        for name, members in self._groups:
            usual = _commonest(self._findings.term[members], 4)
            terms = ", ".join(self._findings.terms[term] for term in usual)
            rows.append({"aspect": name, **self._counts(members), "terms": terms * (terms != name)})
        return Section("aspects", "What people talk about", rows)

    def phrases(self, polarity: int, name: str, title: str) -> Section:
        """The pairs of a group and an opinion's words, the commonest first."""
        analysis, findings, chosen = self._analysis, self._findings, self._chosen
        chosen = chosen[(findings.polarity[chosen] == polarity) & (findings.spans[chosen, 3] > 0)]
        counts = Counter(
            f"{analysis.groups[group]}: {fold(analysis.namer.wording(at))}"
            for at, group in zip(chosen.tolist(), analysis.group[chosen].tolist(), strict=True)
            if analysis.groups[group] != NO_ASPECT
        )
        return Section(name, title, [{"phrase": p, "opinions": n} for p, n in counts.most_common()])

    def importance(self) -> Section:
        """Ridge regression of the stars on whether a review praises or blames each large group."""
        findings, stars = self._findings, self._analysis.stars
        skipped = {NO_ASPECT, *self._analysis.wholes}
        groups = [group for group in self._groups if group[0] not in skipped][:_MOST_WEIGHED]
        rated, rows = self._reviews[~np.isnan(stars[self._reviews])], []
        if groups and len(rated) >= _FEWEST_RATED:
            from scipy.optimize import nnls

            sides = np.zeros((2, findings.size, len(groups)), np.float32)
            for column, (_, members) in enumerate(groups):
                members = members[findings.polarity[members] <= NEGATIVE]
                sides[findings.polarity[members], findings.review[members], column] = 1
            signs = (sides[POSITIVE] - sides[NEGATIVE])[rated]
            inputs = signs - signs.mean(0)
            # Praise is not taken to cost stars, so no slope may be negative.
            root = np.linalg.cholesky(inputs.T @ inputs + 5 * np.eye(len(groups)))
            slopes = nnls(root.T, np.linalg.solve(root, inputs.T @ stars[rated]))[0].tolist()
            blamed = sides[NEGATIVE].sum(0).tolist()
            for (name, members), slope, count in zip(groups, slopes, blamed, strict=True):
                row = {"aspect": name, "importance": round(2 * slope, 2)}
                row["% positive"] = self._counts(members)["% positive"]
                row["stars to gain"] = round(2 * slope * count / len(self._reviews), 3)
                rows.append(row | {"opinions": len(members)})
        rows.sort(key=lambda row: -row["stars to gain"])
        return Section("importance", "Aspects that go with the stars", rows)

    def ratings(self) -> Section:
        """The means of a ratings model's output, over the reviews that mention each aspect."""
        rows, chosen = [], set(self._reviews.tolist())
        for name, rated in self._findings.ratings.items():
            if ratings := [rating for review, rating in rated if review in chosen]:
                row: Row = {"aspect": name, "weight": round(fmean(r.weight for r in ratings), 3)}
                row["rating"] = round(fmean(r.rating or 0 for r in ratings), 2)
                rows.append(row | {"reviews": len(ratings)})
        rows.sort(key=lambda row: -row["weight"])
        return Section("ratings", "Weight against rating", rows)

    def trend(self, timeline: Timeline) -> Section:
        periods = timeline.period[self._reviews]
        dated = periods[periods >= 0]
        order = timeline.labels[dated.min() : dated.max() + 1] if len(dated) else []
        values = [[*timeline.labels, EMPTY][period] for period in periods.tolist()]
        rows = self._by_value(values, [*order, *[EMPTY] * (len(dated) < len(periods))])
        return Section("trend", f"By {timeline.unit} of {timeline.name}", rows)

    def breakdown(self, name: str) -> Section:
        """By the commonest values of a column of reviews, or else of findings."""
        findings = self._findings
        if of_findings := name not in findings.fields:
            cells = [findings.finding_fields[name][at] for at in self._chosen.tolist()]
        else:
            cells = [findings.fields[name][review] for review in self._reviews.tolist()]
        if stars := name == self._analysis.stars_column:
            given = self._analysis.stars[self._reviews].round(1).tolist()
            cells = ["" if np.isnan(value) else f"{value:g}" for value in given]
        usual = [value for value, _ in Counter(filter(None, cells)).most_common(_MOST_VALUES)]
        known = set(usual)
        values = [cell if cell in known else OTHERS if cell else EMPTY for cell in cells]
        order = [*(sorted(usual, key=float) if stars else usual), *sorted(set(values) - known)]
        return Section("breakdown", f"By {name}", self._by_value(values, order, of_findings))

    def _by_value(
        self, values: Sequence[str], order: Sequence[str], of_findings: bool = False
    ) -> list[Row]:
        """A row for each value in ``order``, of which each chosen review or finding has one."""
        findings, issues = self._findings, self._analysis.issues
        places = {value: place for place, value in enumerate(order)}
        keys = np.array([places[value] for value in values], int)
        if not of_findings:
            keys = keys[np.searchsorted(self._reviews, findings.review[self._chosen])]
        sizes, rows = Counter(values), []
        parts = (self._chosen[part] for part in partition(keys, len(order)))
        for value, chosen in zip(order, parts, strict=True):
            blamed = chosen[(findings.side[chosen] == COMPLAINT) & (issues.of[chosen] >= 0)]
            pairs = np.unique(issues.of[blamed] * findings.size + findings.review[blamed])
            usual = _commonest(pairs // findings.size, 3)
            size = len(np.unique(findings.review[chosen])) if of_findings else sizes[value]
            row = {"value": value, "reviews": size, **self._counts(chosen)}
            rows.append(row | {"most complaints": "; ".join(issues.all[at].name for at in usual)})
        return rows


def _commonest(keys: Numbers, most: int) -> list[int]:
    return [key for key, _ in Counter(keys.tolist()).most_common(most)]
