"""``rulekit train triplets`` and ``rulekit train aspects``."""

from typing import Any

import click

from rulekit.api.commands import (
    PARSING,
    PATH,
    RULES,
    dictionary_option,
    given,
    network_options,
    shared,
    train_extra,
    training_command,
)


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
@click.option("--embeddings", type=PATH, help="Read these word vectors, and no encoder.")
@dictionary_option
@click.option("--wordnet", type=PATH, metavar="FILE", help="Synsets in --lang, one a line.")
@click.option("--train-lang", metavar="CODE", help="DATA's language, if it is the other one.")
@click.option("--tags", type=click.Choice(["bio", "io"]), help="[default: bio]")
@click.option("--architecture", type=click.Choice(["A1", "A2", "A3"]), help="[default: A3]")
@click.option(
    "--translate/--no-translate",
    default=None,
    help="Give an unknown word its translation's vector.",
)
@shared(*PARSING, *RULES)
def aspects(**options: Any) -> None:
    """Train the scorers of aspects and their polarity alone.

    In English, opinion words then come from the rules. In another language it goes on from
    the multilingual model, needs no parser, and DATA may be in English.

    \b
    rulekit train aspects Laptop_Train_v2.xml -o model
    rulekit train aspects hindi.xml --lang hi --embeddings vectors -o model
    """
    _train("aspects", options)
