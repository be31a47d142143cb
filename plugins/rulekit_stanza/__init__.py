"""Stanza as a parser, for any language that it has models for."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from rulekit import PathSetting, hookimpl

if TYPE_CHECKING:
    from rulekit import Context, Graph, Parser


@hookimpl
def rulekit_options() -> dict[str, object]:
    return {"dir": PathSetting("A folder of Stanza models.", downloads=True)}


@hookimpl
def rulekit_parsers() -> dict[str, Callable[[Context], Parser]]:
    from rulekit_stanza.parser import StanzaParser

    return {"stanza": StanzaParser}


@hookimpl
def rulekit_default_parsers() -> dict[str, int]:
    return {"stanza": 10}


def _converted(item: object) -> Graph | None:
    if "stanza" not in sys.modules or not isinstance(item, sys.modules["stanza"].Document):
        return None
    from rulekit_stanza.documents import from_stanza

    return from_stanza(item)


@hookimpl
def rulekit_converters() -> list[Callable[[object], Graph | None]]:
    return [_converted]
