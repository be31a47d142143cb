"""Static word vectors: English ones for aspects and issues, and training for two languages."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    import click


@hookimpl
def rulekit_models(lang: str) -> list[Path]:
    folder = Path(__file__).parent / "model"
    return [folder, folder / "phrases"] if lang == "en" else []


@hookimpl
def rulekit_commands(cli: click.Group) -> None:
    from rulekit_embeddings.commands import embeddings

    cli.commands["train"].add_command(embeddings)  # type: ignore[attr-defined]
