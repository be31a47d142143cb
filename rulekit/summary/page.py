"""The report as one page that needs no network. It holds the reviews, and counts them itself."""

import datetime as dt
import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from rulekit.display.quotes import marks_of
from rulekit.errors import RulekitError
from rulekit.graph import KINDS
from rulekit.summary.analysis import Analysis
from rulekit.summary.collection import NO_ASPECT, Numbers
from rulekit.summary.preferences import listed_products
from rulekit.summary.selection import Selection, select
from rulekit.summary.shares import CHANCE, FEWEST_TESTED

MOST_TEXTS, MOST_REVIEWS = 50_000, 1_000_000
_MOST_LETTERS, _MOST_PLAIN, _MOST_VALUES = 80_000_000, 3_000_000, 1000
_STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("elements", "counting", "filters", "reading", "figures", "sections", "page")


def render(
    analysis: Analysis,
    selection: Selection,
    source: str,
    where: Sequence[str],
    compare: Sequence[str],
) -> bytes:
    """The page. ``source`` names the results, and the conditions are those of the options."""
    if (size := len(reviews := selection.matching)) > MOST_REVIEWS:
        raise RulekitError(
            f"a page holds {MOST_REVIEWS:,} reviews, and there are {size:,}. Choose some with "
            "--where, or write .xlsx or .json."
        )
    whole = _with_text(analysis, reviews)
    data = {
        "where": list(where),
        "chance": CHANCE,
        "fewestTested": FEWEST_TESTED,
        "reviews": _reviews(analysis, reviews, whole),
        **_findings(analysis, selection, whole),
        **_extras(analysis, reviews),
    }
    if compare:
        marked = np.isin(reviews, select(analysis, compare, "--compare").matching)
        data["compare"] = {"name": " and ".join(compare), "marks": marked.astype(int).tolist()}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    packed = text.replace("<", "\\u003c").encode(errors="backslashreplace")
    if large := len(packed) > _MOST_PLAIN:
        packed = b64encode(gzip.compress(packed, 5, mtime=0))
    files = (_STATIC / f"{name}.js" for name in _SCRIPTS)
    script = "\n".join(['"use strict";', *(file.read_text("utf-8") for file in files)])
    page = Template((_STATIC / "page.html").read_text("utf-8")).substitute(
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
        style=(_STATIC / "page.css").read_text("utf-8"),
        source=escape(source or "the reviews"),
        type="application/gzip" if large else "application/json",
        data=packed.decode(),
    )
    return page.encode(errors="replace")


def _with_text(analysis: Analysis, reviews: Numbers) -> Numbers:
    """Marks the reviews that can be read on the page: all, or as many at random as it can hold."""
    texts = analysis.findings.texts
    some = np.random.default_rng(1).permutation(reviews)[:MOST_TEXTS]
    letters = np.cumsum([len(texts[review]) for review in some.tolist()])
    return np.isin(np.arange(len(texts)), some[letters <= _MOST_LETTERS])


def _coded(name: str, cells: Iterable[str]) -> dict[str, Any]:
    values: dict[str, int] = {}
    codes = [values.setdefault(cell, len(values)) for cell in cells]
    return {"name": name, "values": list(values), "codes": codes}


def _reviews(analysis: Analysis, reviews: Numbers, whole: Numbers) -> dict[str, Any]:
    findings, timeline = analysis.findings, analysis.timeline
    pairs = list(zip(reviews.tolist(), whole[reviews].tolist(), strict=True))

    def column(name: str, cells: list[str]) -> dict[str, Any]:
        # A column of free text would outweigh the reviews that are left out.
        some = len(set(cells)) > _MOST_VALUES and name not in analysis.breakdowns
        return _coded(name, ("" if some and not shown else cells[at] for at, shown in pairs))

    kept = set(findings.fields) - {analysis.stars_column}
    stars = analysis.stars[reviews].round(2).tolist()
    data = {
        "ids": [findings.ids[review] if shown else None for review, shown in pairs],
        "texts": [findings.texts[review] if shown else None for review, shown in pairs],
        "original": np.unique(findings.original[reviews], return_inverse=True)[1].tolist(),
        "read": analysis.read[reviews].astype(int).tolist(),
        "columns": [column(name, cells) for name, cells in findings.fields.items()],
        "breakdowns": [name for name in analysis.breakdowns if name in kept],
        "stars": analysis.stars_column
        and {
            "name": analysis.stars_column,
            "top": analysis.top_stars,
            "values": [value if value == value else None for value in stars],
        },
    }
    if timeline:
        zero = dt.date(1970, 1, 1).toordinal()
        data["dates"] = {
            "name": timeline.name,
            "unit": timeline.unit,
            "labels": timeline.labels,
            "starts": [start - zero for start in timeline.starts],
            "days": [day - zero if day else None for day in timeline.days[reviews].tolist()],
            "period": timeline.period[reviews].tolist(),
        }
    return data


def _findings(analysis: Analysis, selection: Selection, whole: Numbers) -> dict[str, Any]:
    """Those of each review stand together, and ``first`` says where."""
    findings, issues, reviews = analysis.findings, analysis.issues, selection.matching
    chosen = np.flatnonzero(
        selection.allowed & (findings.other == 0) & np.isin(findings.review, reviews)
    )
    columns = {name: getattr(findings, name) for name in ("topic", "side", "kind")}
    columns |= {"fit": (issues.fit * 50 + findings.confidence / 50).astype(int)}
    if analysis.lost is not None:
        columns["lost"] = (analysis.lost * 100).round().astype(int)
    spans = findings.spans[chosen] * whole[findings.review[chosen], None]
    # Only the names that the chosen reviews use go into a page, which may be for other eyes.
    used, of_issue = np.unique(np.append(issues.of[chosen], -1), return_inverse=True)
    groups, of_group = np.unique(analysis.group[chosen], return_inverse=True)
    names = (analysis.groups[group] for group in groups.tolist())
    return {
        "kinds": KINDS,
        "topics": findings.topics,
        "topicWord": "category" if analysis.categorised else "topic",
        "issues": [vars(issues.all[at]) for at in used[1:].tolist()],
        "groups": [None if name == NO_ASPECT else name for name in names],
        "findingColumns": [
            _coded(name, map(cells.__getitem__, chosen.tolist()))
            | {"brokenDown": name in analysis.breakdowns}
            for name, cells in findings.finding_fields.items()
        ],
        "findings": {name: column[chosen].tolist() for name, column in columns.items()}
        | {
            "issue": (of_issue[:-1] - 1).tolist(),
            "group": of_group.tolist(),
            "first": np.searchsorted(findings.review[chosen], [*reviews, findings.size]).tolist(),
            "spans": spans.ravel().tolist(),
        },
    }


def _extras(analysis: Analysis, reviews: Numbers) -> dict[str, Any]:
    """Comparisons of products, and the output of a ratings model."""
    places = {review: place for place, review in enumerate(reviews.tolist())}
    contests = analysis.preferences.contests(reviews)
    counted = analysis.preferences.contests(analysis.findings.once(reviews))
    return {
        "products": sorted(listed_products(counted)),
        "contests": [
            {
                **{name: getattr(contest, name) for name in ("winner", "loser", "tie", "feature")},
                "review": places[contest.review],
                "marks": [[s["start"], s["end"], role] for s, role in marks_of(contest.comparison)],
            }
            for contest in contests
        ],
        "ratings": [
            [name, [[places[at], r.rating, r.weight] for at, r in rated if at in places]]
            for name, rated in analysis.findings.ratings.items()
        ],
    }
