"""The commands that read results."""

from typing import Any

import click

import rulekit
from rulekit.cli.options import PATH, given, output_option, shared

_results = click.argument("results", nargs=-1, required=True, type=PATH)
_product = click.option(
    "--product-column", metavar="NAME", help="The kept column that says what 'this one' is."
)


@click.command()
@_results
@output_option("A .tsv, .csv or .xlsx file.", required=True)
@click.option(
    "--similarity", type=click.FloatRange(0, 1), metavar="X", help="Higher gives smaller groups."
)
@shared("lang", "model", "disable_plugin")
def group(**options: Any) -> None:
    """Group the aspects in extract's RESULTS: screen, display and LCD as one.

    Edit the file, and give it to report with --groups. A rerun keeps your edits.

    \b
    rulekit group results.jsonl -o groups.tsv
    """
    rulekit.group(**given(options))


@click.command()
@_results
@output_option("A .csv, .tsv, .xlsx, .json or .graphml file. [default: the terminal]")
@_product
@click.option(
    "--min-count",
    type=click.IntRange(1),
    metavar="N",
    help="List products that this many reviews compare. [default: 3 or more]",
)
@shared("lang", "disable_plugin")
def compare(**options: Any) -> None:
    """Rank the products that are compared in extract's RESULTS, overall and by feature.

    \b
    rulekit compare results.jsonl
    """
    rankings = rulekit.compare(**given(options))
    if not options["output"]:
        rankings.show()


@click.command()
@_results
@output_option("An .html, .xlsx, .csv, .tsv or .json file. [default: the terminal]")
@click.option(
    "--where",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Only the reviews that match; also !=, <, <=, >, >= and ~ for 'contains'.",
)
@click.option(
    "--compare",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Set these reviews against the others. [default: the latest third]",
)
@click.option(
    "--categories", type=PATH, metavar="FILE", help="Your own categories, each with examples."
)
@click.option("--by", multiple=True, metavar="NAME", help="A kept column to break down by.")
@click.option("--stars-column", metavar="NAME", help="The kept column with the ratings.")
@click.option("--date-column", metavar="NAME", help="The kept column with the dates.")
@_product
@shared("groups", "lang", "model", "lexicon", "disable_plugin")
def report(**options: Any) -> None:
    """Say what to fix first, from extract's RESULTS.

    It uses the columns that extract kept, and says which it takes for the stars and dates.

    \b
    rulekit extract reviews.csv --keep '*' -o results.jsonl
    rulekit report results.jsonl -o report.html
    rulekit report results.jsonl --where 'stars<=2' --where 'date>=2025-03' -o low.xlsx
    """
    tables = rulekit.report(**given(options))
    if not options["output"]:
        tables.show()


COMMANDS = [group, compare, report]
