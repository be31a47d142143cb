"""Aspect ratings and weights, learned from overall stars alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    import click

    from rulekit import Context, Stage

KIND = "ratings"


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    if (model := context.model(KIND)) is None:
        return []
    from rulekit_ratings.stage import RatingStage

    return [RatingStage(model)]


@hookimpl
def rulekit_commands(cli: click.Group) -> None:
    from rulekit_ratings.commands import ratings

    cli.commands["train"].add_command(ratings)  # type: ignore[attr-defined]
