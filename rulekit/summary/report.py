"""The report's tables, for the reviews that are chosen."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rulekit.summary.analysis import Analysis
from rulekit.summary.aspect_tables import NEGATIVE, POSITIVE, AspectTables
from rulekit.summary.collection import FAILED, FOREIGN, NEITHER
from rulekit.summary.issue_tables import IssueTables
from rulekit.summary.preferences import ranking_sections
from rulekit.summary.sections import Section, Tables
from rulekit.summary.selection import Selection, select


def report_tables(analysis: Analysis, selection: Selection, compare: Sequence[str]) -> Tables:
    issues, aspects = IssueTables(analysis, selection), AspectTables(analysis, selection)
    timeline, reviews = analysis.timeline, selection.reviews
    changes = []
    if compare:
        first = np.intersect1d(reviews, select(analysis, compare, "--compare").matching)
        title = f"{' and '.join(compare)}, against the other reviews"
        changes.append(issues.changes(title, first, np.setdiff1d(reviews, first)))
    elif timeline and (start := timeline.recent(reviews)):
        days = timeline.days[reviews]
        since = days >= start.toordinal()
        title = f"Since {start}, against the reviews before"
        changes.append(issues.changes(title, reviews[since], reviews[~since & (days > 0)]))
    columns = dict.fromkeys(filter(None, [analysis.stars_column, *analysis.breakdowns]))
    others = [
        aspects.aspects(),
        aspects.importance(),
        aspects.phrases(NEGATIVE, "complaints", "Top complaints"),
        aspects.phrases(POSITIVE, "praises", "Top praises"),
        aspects.ratings(),
        *([aspects.trend(timeline)] if timeline else []),
        *map(aspects.breakdown, columns),
        *ranking_sections(analysis.preferences.contests(reviews)),
    ]
    return Tables(
        [
            _overview(analysis, selection),
            *map(issues.issues, range(NEITHER)),
            issues.topics(),
            *(section for section in (*changes, *others) if section.rows),
        ]
    )


def _overview(analysis: Analysis, selection: Selection) -> Section:
    findings, reviews = analysis.findings, selection.reviews.tolist()
    opinions = int((selection.allowed & np.isin(findings.review, reviews)).sum())
    labels = Counter(findings.labels[review] for review in reviews)
    totals = {"reviews": len(reviews), "opinions": opinions}
    totals["comparisons"] = sum(len(findings.comparisons.get(review, ())) for review in reviews)
    rare = {name: labels.pop(name, 0) for name in (FAILED, FOREIGN)}
    rare["repeated texts, left out"] = len(selection.matching) - len(reviews)
    rare["opinions of rivals"] = opinions - len(selection.findings)
    totals |= {name: count for name, count in (*rare.items(), *labels.most_common()) if count}
    return Section("overview", "Overview", [{"total": t, "count": n} for t, n in totals.items()])
