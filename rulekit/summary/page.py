"""The report as one page that needs no network."""

import json
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any

from rulekit.files.results import Record
from rulekit.summary.quotes import evidence_of, excerpt, marks_of, parts
from rulekit.summary.sections import Place, Row, Section, Tables
from rulekit.summary.tallies import QUOTED_ROWS

_STATIC = Path(__file__).with_name("static")
_MOST_DATA = 4_500_000
"""In bytes. With the charting library, the page stays under 10 MB."""


def _quote(record: Record, place: Place) -> list[Any]:
    finding = record[place.kind][place.number]
    marks = marks_of(finding)
    start, end = excerpt(record["text"], [span for span, _ in marks])
    runs = parts(record["text"], marks, start, end)
    cut = record["text"][start:end].strip()
    runs = [["\u2026", ""]] * (start > 0 and cut[:1].islower()) + runs
    runs += [["\u2026", ""]] * (end < len(record["text"]) and cut[-1:].isalnum())
    verdict = finding.get("polarity") or finding["direction"]
    return [str(record["id"])[:60], runs, verdict, finding.get("confidence"), evidence_of(finding)]


def _shown(section: Section) -> list[Row]:
    """The page has the first rows; of products, the most compared."""
    if section.chart != "products":
        return section.rows[:QUOTED_ROWS]
    busiest = sorted(section.rows, key=lambda row: -row.cells["wins"] - row.cells["losses"])
    return sorted(busiest[:QUOTED_ROWS], key=lambda row: row.cells["rank"])


def _data(tables: Tables, quotes: dict[Place, list[Any]], most: int) -> bytes:
    """The sections with up to ``most`` quotes under each heading, as JSON for a script tag."""
    numbers: dict[Place, int] = {}

    def row_data(row: Row) -> dict[str, Any]:
        cited = {
            heading: [numbers.setdefault(place, len(numbers)) for place in places[:most]]
            for heading, places in row.quotes.items()
            if places
        }
        return {
            "cells": {k: v[:300] if isinstance(v, str) else v for k, v in row.cells.items()},
            "quotes": cited,
        }

    sections = [
        vars(section) | {"rows": list(map(row_data, _shown(section))), "total": len(section.rows)}
        for section in tables.sections
    ]
    data = {"sections": sections, "quotes": [quotes[place] for place in numbers]}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="backslashreplace")


def render(tables: Tables, records: Iterable[Record], title: str) -> bytes:
    """The page. The records are read again, for the quotes alone."""
    wanted: dict[int, set[Place]] = {}
    for row in (row for section in tables.sections for row in _shown(section)):
        for place in (place for places in row.quotes.values() for place in places):
            wanted.setdefault(place.review, set()).add(place)
    quotes = {
        place: _quote(record, place)
        for number, record in enumerate(records)
        for place in wanted.get(number, ())
    }
    sizes = (_data(tables, quotes, most) for most in (12, 8, 5, 3, 2, 1, 0))
    data = next(data for data in sizes if len(data) <= _MOST_DATA)
    charts = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
    files = {"library": charts, "charts": _STATIC / "charts.js", "page": _STATIC / "page.js"}
    scripts = {name: file.read_text("utf-8") for name, file in files.items()}
    digests = (b64encode(sha256(script.encode()).digest()).decode() for script in scripts.values())
    page = Template((_STATIC / "page.html").read_text("utf-8")).substitute(
        scripts,
        allowed=" ".join(f"'sha256-{digest}'" for digest in digests),
        style=(_STATIC / "page.css").read_text("utf-8"),
        title=escape(title),
        data=data.decode(),
    )
    return page.encode(errors="replace")
