"""Comparisons: which product wins, and on what."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    import click

    from rulekit import Context, Stage

KIND = "comparatives"


@hookimpl
def rulekit_models(lang: str) -> list[Path]:
    return [Path(__file__).parent / "model"] if lang == "en" else []


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    from rulekit_comparisons.stages import ComparisonStage, MinerStage

    model = None if context.rules_speak_alone else context.model(KIND)
    return [ComparisonStage(context), *([MinerStage(context, model)] if model else [])]


@hookimpl
def rulekit_commands(cli: click.Group) -> None:
    from rulekit_comparisons.commands import comparatives

    cli.commands["train"].add_command(comparatives)  # type: ignore[attr-defined]
