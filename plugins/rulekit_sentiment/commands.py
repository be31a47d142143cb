"""``rulekit train sentiment``."""

from typing import Any

import click

from rulekit.api.commands import given, network_options, shared, train_extra, training_command


@click.command()
@training_command
@network_options
@click.option(
    "--voting",
    type=click.Choice(["soft", "hard"]),
    help="Average the chances, or take the majority of three voters. [default: soft]",
)
@shared("lang", "text_column", "label_column")
def sentiment(**options: Any) -> None:
    """Train a classifier of whole reviews, with your own labels.

    DATA is any table with a column of texts and a column of labels. --encoder adds a voter.

    \b
    rulekit train sentiment comments.tsv --lang ta -o model
    """
    with train_extra():
        from rulekit_sentiment.training import train_sentiment

        train_sentiment(**given(options))
