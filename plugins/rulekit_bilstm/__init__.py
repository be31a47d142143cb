"""Learned scorers of aspects, opinions, their pairs and their polarity."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    import click

    from rulekit import Context, Stage

KINDS = ("triplets", "aspects")


@hookimpl
def rulekit_models(lang: str) -> list[Path]:
    return [Path(__file__).parent / "model"] if lang == "en" else []


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    model = context.model(*KINDS)
    if model is None or context.settings.preset == "rules":
        return []
    if model.encoder is None:
        from rulekit_bilstm.static.stage import StaticScorerStage

        return [StaticScorerStage(model)]
    from rulekit_bilstm.stage import ScorerStage

    return [ScorerStage(model)]


@hookimpl
def rulekit_commands(cli: click.Group) -> None:
    from rulekit_bilstm.commands import aspects, triplets

    for command in (aspects, triplets):
        cli.commands["train"].add_command(command)  # type: ignore[attr-defined]
