"""``rulekit train embeddings``."""

from typing import Any

import click

from rulekit.api.commands import (
    PATH,
    dictionary_option,
    given,
    shared,
    train_extra,
    training_command,
)


@click.command()
@training_command
@click.option("--other-lang", metavar="CODE", help="The second language. [default: en]")
@click.option(
    "--method",
    type=click.Choice(["E1", "E2", "E3"], case_sensitive=False),
    help="Aligned skip-gram, CCA, or shuffled pairs. [default: E3]",
)
@dictionary_option
@click.option("--monolingual", type=PATH, multiple=True, help="More text in --lang, as reviews.")
@shared("lang", "text_column")
def embeddings(**options: Any) -> None:
    """Train bilingual word vectors, for 'train aspects --embeddings'.

    DATA is translated sentences: two tab-separated columns, TMX, or files such as a.hi and a.en.

    \b
    rulekit train embeddings parallel.tsv --lang hi --dictionary hi-en.txt -o vectors
    """
    with train_extra():
        from rulekit_embeddings.training import train_embeddings

        train_embeddings(**given(options))
