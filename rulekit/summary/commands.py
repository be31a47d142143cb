"""``group``, ``compare`` and ``report``: results in, answers out."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from rulekit.errors import RulekitError
from rulekit.files.outputs import check_not_empty, check_output, writing
from rulekit.files.results import Record, Results, read_records, result_files
from rulekit.messages import say
from rulekit.pipeline.loading import make_context
from rulekit.plugin.parts import Context
from rulekit.summary.collection import Collection, checking
from rulekit.summary.group_files import read_groups, write_groups
from rulekit.summary.groups import SIMILARITY, Grouper
from rulekit.summary.preferences import (
    FEWEST_REVIEWS,
    Preferences,
    preference_graph,
    ranking_sections,
)
from rulekit.summary.sections import SUFFIXES, Tables
from rulekit.summary.terms import Terms

if TYPE_CHECKING:
    import networkx as nx

Output = str | os.PathLike[str] | None


def _target(
    output: Output, suffixes: Sequence[str], inputs: Iterable[Output], context: Context
) -> Path | None:
    """The file to write, checked before any work."""
    if output is None:
        return None
    path = Path(output)
    if path.suffix.lower() not in suffixes:
        raise RulekitError(f"cannot write '{path.suffix}'. Use one of {', '.join(suffixes)}.")
    check_output(path, [Path(file) for file in inputs if file], context.settings)
    return path


@contextmanager
def _writing(path: Path) -> Iterator[BinaryIO]:
    with writing(path) as stream:
        yield stream
    say(f"Wrote {path}.")


def _listed(values: str | Sequence[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else values


def group(
    results: Results, output: Output = None, *, similarity: float = SIMILARITY, **settings: Any
) -> dict[str, str]:
    """Group the aspects in results, and return each term's group.

    If ``output`` exists, its groups stand, and only new terms are placed. ``similarity`` is how
    alike terms must be, from 0 to 1. The other keywords are ``lang`` and ``model``.
    """
    context = make_context(**settings)
    path = _target(output, (".tsv", ".csv", ".xlsx"), result_files(results), context)
    grouper = Grouper(context, similarity)
    fixed = read_groups(path, grouper.term) if path and path.is_file() else {}
    counts, size = Counter[str](), 0
    for record in read_records(results):
        with checking(record):
            aspects = (item["aspect"] for item in record["opinions"])
            lang = record.get("read_in")
            counts.update(grouper.term.of_aspect(a["text"], lang) for a in aspects if a)
        size += 1
    check_not_empty(path, size)
    groups = grouper.group(counts, fixed)
    if path:
        write_groups(path, groups, counts, grouper.term)
        kept = f", keeping the groups of the {len(fixed):,} that it had" if fixed else ""
        say(f"Wrote {len(groups):,} terms in {len(set(groups.values())):,} groups to {path}{kept}.")
    return groups


@dataclass
class Rankings(Tables):
    """The tables ``products`` and ``features``, and the graph whose edges lead to the winner."""

    graph: nx.DiGraph


def compare(
    results: Results,
    output: Output = None,
    *,
    product_column: str | None = None,
    min_count: int | None = None,
    **settings: Any,
) -> Rankings:
    """Rank the products that reviews compare, overall and by feature."""
    from rulekit.graph.export import write_graphml

    context = make_context(**settings)
    path = _target(output, (*SUFFIXES, ".graphml"), result_files(results), context)
    records: Iterable[Record] = (record | {"opinions": []} for record in read_records(results))
    findings = Collection(records, Terms(context.settings.lang))
    check_not_empty(path, findings.size)
    reviews = findings.once(np.arange(findings.size))
    contests = Preferences(findings, context, product_column).contests(reviews)
    rankings = Rankings(ranking_sections(contests, min_count), preference_graph(contests))
    if not contests:
        say("No comparison names two products.")
    elif not rankings["products"]:
        say(
            f"No named product is compared in {min_count or FEWEST_REVIEWS} reviews or more, so "
            "there is no ranking. --min-count 1 lists every name."
        )
    if path:
        with _writing(path) as stream:
            if path.suffix.lower() == ".graphml":
                write_graphml(rankings.graph, stream)
            else:
                rankings.write(stream, path.suffix.lower())
    return rankings


def report(
    results: Results,
    output: Output = None,
    *,
    where: str | Sequence[str] = (),
    compare: str | Sequence[str] = (),
    categories: Output = None,
    groups: Output = None,
    by: str | Sequence[str] = (),
    stars_column: str | None = None,
    date_column: str | None = None,
    product_column: str | None = None,
    **settings: Any,
) -> Tables:
    """Summarise results, and write a page, a workbook or a table if there is an ``output``.

    ``where`` and ``compare`` take conditions such as ``"stars<=2"``. The columns are among those
    that ``extract`` kept, and each is chosen by its name and values if it is not given.
    """
    from rulekit.summary.analysis import Analysis
    from rulekit.summary.categories import read_categories
    from rulekit.summary.issue_tables import IssueTables
    from rulekit.summary.page import render
    from rulekit.summary.report import report_tables
    from rulekit.summary.selection import select

    context, files = make_context(**settings), result_files(results)
    path = _target(output, (".html", *SUFFIXES), [*files, groups, categories], context)
    grouper = Grouper(context)
    fixed = read_groups(Path(groups), grouper.term) if groups else None
    own = read_categories(Path(categories)) if categories else None
    findings = Collection(read_records(results), grouper.term)
    check_not_empty(path, findings.size)
    analysis = Analysis(
        findings,
        context,
        groups=grouper.group(findings.term_counts(), {}) if fixed is None else fixed,
        categories=own,
        by=_listed(by),
        stars_column=stars_column,
        date_column=date_column,
        product_column=product_column,
    )
    selection = select(analysis, where := _listed(where))
    if where and not len(selection.matching):
        raise RulekitError(f"no review has {' and '.join(where)}.")
    if repeated := len(selection.matching) - len(selection.reviews):
        say(f"{repeated:,} review(s) repeat another's text. Each such text counts once.")
    tables = report_tables(analysis, selection, compare := _listed(compare))
    if path:
        with _writing(path) as stream:
            if (suffix := path.suffix.lower()) == ".html":
                source = ", ".join(file.name for file in files[:3])
                stream.write(render(analysis, selection, source, where, compare))
            else:
                tables.write(stream, suffix, {"quotes": IssueTables(analysis, selection).quotes()})
    return tables
