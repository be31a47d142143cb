"""``rulekit train triplets`` and ``rulekit train aspects``."""

from typing import Any

import click

from rulekit.cli.options import PARSING, RULES, shared
from rulekit.cli.training import given, network_options, train_extra, training_command


def _train(kind: str, options: dict[str, Any]) -> None:
    with train_extra():
        from rulekit_bilstm.training import train_scorers

        train_scorers(kind=kind, **given(options))


@click.command()
@training_command
@network_options
@shared(*PARSING, *RULES)
def triplets(**options: Any) -> None:
    """Train the scorers of aspects, opinions and polarity.

    DATA is corrected output of extract, or ASTE, DMASTE, OATS, ACOS or SemEval files. Run the
    same command again to resume.

    \b
    rulekit train triplets corrected.xlsx -o model
    """
    _train("triplets", options)


@click.command()
@training_command
@network_options
@shared(*PARSING, *RULES)
def aspects(**options: Any) -> None:
    """Train the scorers of aspects and their polarity alone.

    Opinion words then come from the rules.

    \b
    rulekit train aspects Laptop_Train_v2.xml -o model
    """
    _train("aspects", options)
