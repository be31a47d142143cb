"""``rulekit train parser``."""

from typing import Any

import click

from rulekit.api.commands import given, network_options, shared, train_extra, training_command


@click.command()
@training_command
@network_options
@shared("lang")
def parser(**options: Any) -> None:
    """Train a compact parser on CoNLL-U files.

    \b
    rulekit train parser UD_English-EWT -o parser
    """
    with train_extra():
        from rulekit_compact.training import train_parser

        train_parser(**given(options))
