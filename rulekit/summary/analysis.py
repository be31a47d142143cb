"""All that the report knows of each review and finding, before any of them is chosen."""

from collections.abc import Mapping, Sequence

import numpy as np

from rulekit.disk.columns import find_column
from rulekit.files.dates import choose_dates
from rulekit.files.stars import choose_stars
from rulekit.messages import warn
from rulekit.plugin.parts import Context
from rulekit.summary.categories import Sorter, sort_into
from rulekit.summary.collection import FAILED, FOREIGN, Collection
from rulekit.summary.costs import stars_lost
from rulekit.summary.issues import Issues
from rulekit.summary.meanings import Meanings
from rulekit.summary.naming import Namer
from rulekit.summary.preferences import Preferences
from rulekit.summary.terms import Terms
from rulekit.summary.timeline import Timeline
from rulekit.summary.topics import fill_topics, verdicts_in, whole_terms

_MOST_BREAKDOWNS = 12


class Analysis:
    """For each review, ``stars`` has its rating or NaN, and ``read`` whether it was processed.

    For each finding, ``group`` is a place in ``groups``, and ``lost`` the stars that its issue
    costs its review. ``lost`` is none where the stars say nothing.
    """

    def __init__(
        self,
        findings: Collection,
        context: Context,
        *,
        groups: Mapping[str, str],
        categories: Mapping[str, Sequence[str]] | None,
        by: Sequence[str],
        stars_column: str | None,
        date_column: str | None,
        product_column: str | None,
    ) -> None:
        self.findings = findings
        self.read = np.array([label not in (FAILED, FOREIGN) for label in findings.labels], bool)
        dates = choose_dates(findings.fields, date_column)
        self.timeline = dates and Timeline(*dates)
        chosen = choose_stars(findings.fields, stars_column)
        self.stars_column = chosen[0] if chosen else None
        stars = chosen[1] if chosen else None
        self.stars = np.array(stars.values if stars else [None] * findings.size, float)
        self.top_stars = stars.highest if stars else 0
        self.breakdowns = self._breakdowns(by)
        self.preferences = Preferences(findings, context, product_column)

        named = [groups.get(term, term) for term in findings.terms]
        self.groups = sorted(set(named))
        places = {name: place for place, name in enumerate(self.groups)}
        self.group = np.array([places[name] for name in named], int)[findings.term]

        meanings = Meanings(context)
        fill_topics(findings, meanings)
        self.verdicts = verdicts = verdicts_in(findings)
        products = map(Terms(context.settings.lang), self.preferences.products)
        self.wholes = whole_terms(findings, verdicts, products)
        self.categorised = categories is not None
        if categories:
            sort_into(findings, Sorter(categories, meanings))
        self.namer = Namer(findings, meanings, context.lexicons, self.wholes)
        self.issues = Issues(
            findings,
            meanings,
            self.namer,
            verdicts=verdicts,
            wholes=self.wholes,
            across_topics=not categories,
        )
        self.lost = None
        if stars and len(set(stars.values) - {None}) > 1:
            self.lost = stars_lost(findings, self.issues.of, verdicts, self.stars, stars.highest)

    def _breakdowns(self, by: Sequence[str]) -> list[str]:
        """The columns that are named, or else those whose values repeat."""
        fields = self.findings.finding_fields | self.findings.fields
        if by:
            advice = "It needs --keep in extract. --by"
            return [find_column(name, list(fields), "the results", advice) for name in by]
        taken = (self.stars_column, self.timeline and self.timeline.name)
        most = max(self.findings.size / 2, 10)
        names = [n for n in fields if n not in taken and 1 < len(set(fields[n])) <= most]
        if left := names[_MOST_BREAKDOWNS:]:
            warn(
                f"There is no breakdown by {', '.join(left)}. Name the columns you want with --by."
            )
        return names[:_MOST_BREAKDOWNS]
