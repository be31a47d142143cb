"""``group``, ``compare`` and ``report``: results in, answers out."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import networkx as nx

from rulekit.errors import RulekitError
from rulekit.files.paths import check_output, replacing
from rulekit.files.results import Record, Results, read_records, result_files
from rulekit.graph.export import write_graphml
from rulekit.messages import say
from rulekit.pipeline.loading import make_context
from rulekit.summary import columns
from rulekit.summary.collection import NO_ASPECT, Collection
from rulekit.summary.groups import SIMILARITY, Grouper, write_groups
from rulekit.summary.preferences import Preferences, preference_graph, ranking_sections
from rulekit.summary.sections import SUFFIXES, Row, Section, Tables
from rulekit.summary.tallies import NEGATIVE, POSITIVE, Tallies

Output = str | os.PathLike[str] | None


def _target(output: Output, results: Results, suffixes: Sequence[str]) -> Path | None:
    """The file to write, checked before any work."""
    if output is None:
        return None
    path = Path(output)
    if path.suffix.lower() not in suffixes:
        raise RulekitError(f"cannot write '{path.suffix}'. Use one of {', '.join(suffixes)}.")
    check_output(path, result_files(results))
    return path


@contextmanager
def _writing(path: Path) -> Iterator[BinaryIO]:
    with replacing(path) as partial, partial.open("wb") as stream:
        yield stream
    say(f"Wrote {path}.")


def group(
    results: Results, output: Output = None, *, similarity: float = SIMILARITY, **settings: Any
) -> dict[str, str]:
    """Group the aspects in results, and return each term's group.

    If ``output`` exists, its groups stand, and only new terms are placed. ``similarity`` is how
    alike terms must be, from 0 to 1. The other keywords are ``lang`` and ``model``.
    """
    path = _target(output, results, (".tsv", ".csv", ".xlsx"))
    context = make_context(**settings)
    grouper = Grouper(context, similarity)
    fixed = grouper.read(path) if path and path.exists() else {}
    counts = Collection(
        read_records(results), grouper.term, Preferences(context), None
    ).term_counts()
    groups = grouper.group(counts, fixed)
    if path:
        write_groups(path, groups, counts)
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
    path = _target(output, results, (*SUFFIXES, ".graphml"))
    context = make_context(**settings)
    preferences = Preferences(context)
    Collection(read_records(results), str, preferences, product_column)
    contests = preferences.contests()
    rankings = Rankings(ranking_sections(contests, min_count), preference_graph(contests))
    if not contests:
        say("No comparison names two products.")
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
    groups: Output = None,
    by: Sequence[str] = (),
    stars_column: str | None = None,
    date_column: str | None = None,
    product_column: str | None = None,
    **settings: Any,
) -> Tables:
    """Summarise results, and write a page, a workbook or a table if there is an ``output``.

    The columns are among those that ``extract`` kept. Each is found by its name if not given.
    """
    path = _target(output, results, (".html", *SUFFIXES))
    context = make_context(**settings)
    grouper, preferences = Grouper(context), Preferences(context)
    fixed = grouper.read(Path(groups)) if groups else None
    records = _twice(results)
    opinions = Collection(records(), grouper.term, preferences, product_column)
    tallies = Tallies(
        opinions, grouper.group(opinions.term_counts(), {}) if fixed is None else fixed
    )
    first, later = columns.column_sections(
        tallies, [by] if isinstance(by, str) else by, stars_column, date_column
    )
    tables = Tables(
        [
            _overview(opinions),
            *first,
            tallies.aspects(),
            tallies.phrases(NEGATIVE, "complaints", "Top complaints", NO_ASPECT),
            tallies.phrases(POSITIVE, "praises", "Top praises", NO_ASPECT),
            columns.modelled_ratings(tallies),
            *later,
            *ranking_sections(preferences.contests()),
        ]
    )
    if path:
        with _writing(path) as stream:
            if path.suffix.lower() == ".html":
                from rulekit.summary.page import render

                names = ", ".join(file.name for file in result_files(results)[:3])
                stream.write(render(tables, records(), f"Opinions in {names or 'the reviews'}"))
            else:
                tables.write(stream, path.suffix.lower())
    return tables


def _twice(results: Results) -> Callable[[], Iterable[Record]]:
    """Files are read again; what can be read only once is kept."""
    files = result_files(results)
    if files and all(file.is_file() for file in files):
        return lambda: read_records(files)
    kept = list(read_records(results))
    return lambda: kept


def _overview(opinions: Collection) -> Section:
    totals = [Row({"total": name, "count": count}) for name, count in opinions.totals.items()]
    labels = opinions.sentiments.most_common()
    totals += [Row({"total": f"{label} reviews", "count": count}) for label, count in labels]
    return Section("overview", "Overview", "", "totals", totals)
