"""``rulekit train comparatives``."""

from typing import Any

import click

from rulekit.api.commands import PARSING, RULES, given, shared, train_extra, training_command


@click.command()
@training_command
@click.option(
    "--classifier", type=click.Choice(["maxent", "svm"]), help="Of sentences. [default: maxent]"
)
@click.option(
    "--units",
    type=click.Choice(["words", "syllables"]),
    help="What Vietnamese is cut into. [default: syllables]",
)
@click.option(
    "--encoder",
    metavar="NAME",
    help="A Hugging Face encoder to fine-tune, or none. [default: one outside English]",
)
@click.option("--epochs", type=click.IntRange(1), help="Of the --encoder. [default: 14]")
@click.option("--folds", type=click.IntRange(2), metavar="N", help="Also cross-validate.")
@shared(*PARSING, *RULES)
def comparatives(**options: Any) -> None:
    """Train the sentence classifier, the CRFs and the choice of the preferred entity.

    DATA is COQE, ComOM, Jindal and Liu or CompSent-19 files, or corrected JSON Lines from extract.

    \b
    rulekit train comparatives corrected.jsonl -o model --folds 5
    """
    with train_extra():
        from rulekit_comparisons.training import train_comparatives

        scores = train_comparatives(**given(options))
    if scores:
        click.echo(scores)
