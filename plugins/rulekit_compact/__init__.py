"""The bundled English parser: a small encoder with tagging and biaffine heads, as int8 ONNX."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    import click

    from rulekit import Context, Parser

BASE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def _parser(context: Context) -> Parser:
    from rulekit_compact.parser import CompactParser

    return CompactParser(context)


@hookimpl
def rulekit_parsers() -> dict[str, Callable[[Context], Parser]]:
    return {"compact": _parser}


@hookimpl
def rulekit_default_parsers(context: Context) -> dict[str, int]:
    return {"compact": 20} if context.model("parser") else {}


@hookimpl
def rulekit_models(lang: str) -> list[Path]:
    """The parser, and the encoder that users' models of format 1 read and do not carry."""
    model = Path(__file__).parent / "model"
    return [model, model / "format-1"] if lang == "en" else []


@hookimpl
def rulekit_commands(cli: click.Group) -> None:
    from rulekit_compact.commands import parser

    cli.commands["train"].add_command(parser)  # type: ignore[attr-defined]
