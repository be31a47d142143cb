"""A voting classifier of whole reviews, for any labels and for code-mixed text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    import click

    from rulekit import Context, Stage

KIND = "sentiment"


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    if (model := context.model(KIND)) is None:
        return []
    from rulekit_sentiment.stage import VotingStage

    return [VotingStage(model)]


@hookimpl
def rulekit_commands(cli: click.Group) -> None:
    from rulekit_sentiment.commands import sentiment

    cli.commands["train"].add_command(sentiment)  # type: ignore[attr-defined]
