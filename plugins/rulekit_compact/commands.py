"""``rulekit train parser``."""

from typing import Any

import click

from rulekit.cli.options import given, shared
from rulekit.cli.training import network_options, train_extra, training_command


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
