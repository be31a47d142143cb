"""``rulekit train ratings``."""

from typing import Any

import click

from rulekit.api.commands import PARSING, given, shared, train_extra, training_command


@click.command()
@training_command
@click.option(
    "--aspects",
    type=click.IntRange(1),
    metavar="N",
    help="Without --groups, how many of the largest groups to rate. [default: 8]",
)
@shared("groups", "text_column", "label_column", *PARSING, "workers")
def ratings(**options: Any) -> None:
    """Learn each aspect's rating and weight from reviews with overall stars.

    --groups may be the output of 'rulekit group', or a few seed words for each aspect.

    \b
    rulekit train ratings reviews.csv --label-column stars -o model
    """
    with train_extra():
        from rulekit_ratings.training import train_ratings

        train_ratings(**given(options))
