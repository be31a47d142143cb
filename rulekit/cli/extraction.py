"""The commands that read reviews."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import rulekit
from rulekit.cli.options import (
    FINDING,
    PARSING,
    PATH,
    READING,
    RULES,
    RUNNING,
    inputs_argument,
    output_option,
    resume_option,
    shared,
)
from rulekit.messages import printable, say

if TYPE_CHECKING:
    from rulekit.batch.progress import Summary


def _report(summary: Summary) -> None:
    say(str(summary))
    if summary.errors == summary.rows > 0:
        raise click.ClickException("every row failed.")


@click.command()
@inputs_argument
@output_option("A .jsonl, .csv, .tsv, .xlsx, .parquet or .conllu file, with .gz or without.")
@click.option("--output-format", metavar="NAME", help="Such as csv or table, for standard output.")
@shared(*READING, *FINDING, "corrections", "learn", *RUNNING)
@resume_option
def extract(**options: Any) -> None:
    """Find aspects, opinions and polarity in reviews.

    INPUT is a file, a folder, a glob, or - for standard input. Without -o, a terminal gets a
    table and a pipe gets JSON Lines.

    \b
    rulekit extract reviews.csv -o opinions.xlsx --keep stars
    """
    _report(rulekit.extract(**options))


@click.command()
@inputs_argument
@output_option("A .conllu file.")
@shared(*READING, *PARSING, *RUNNING)
@resume_option
def parse(**options: Any) -> None:
    """Parse reviews into CoNLL-U, with one '# newdoc' for each.

    \b
    rulekit parse reviews.csv -o reviews.conllu
    """
    _report(rulekit.parse(**options))


@click.command()
@inputs_argument
@output_option("A folder for aspects.tsv and opinions.tsv.", "DIR", required=True)
@click.option(
    "--min-support",
    type=click.IntRange(1),
    metavar="N",
    help="How often rules must reach a term. [default: grows with the corpus, from 2]",
)
@click.option("--stars-column", metavar="NAME", help="The column with the ratings.")
@shared(*READING, *PARSING, "preset", *RULES, *RUNNING)
def learn(**options: Any) -> None:
    """Learn a corpus's aspects and opinion words, by double propagation.

    Edit the files if you like, and give the folder to extract with --lexicon. A rerun keeps
    your edits.

    \b
    rulekit learn reviews.csv -o learned
    """
    rulekit.learn(**options)


@click.command()
@click.argument("gold", nargs=-1, required=True, type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@shared(*FINDING, "corrections", "learn", "workers", "text_column", "label_column")
def evaluate(gold: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Score extraction against labels, by character offsets.

    GOLD is SemEval XML, an ASTE, DMASTE, OATS or ACOS file, or corrected output of extract;
    a corpus of comparisons; or, for a sentiment model, a table of texts and labels.

    \b
    rulekit evaluate corrected.csv --preset rules
    """
    import json

    evaluation = rulekit.evaluate(gold, **options)
    click.echo(
        json.dumps(evaluation.to_dict(), indent=1) if as_json else printable(str(evaluation))
    )


COMMANDS = [extract, parse, learn, evaluate]
