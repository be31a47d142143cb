"""One model of findings for about fifty languages, with the word splitter that it reads."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    from rulekit import Context, Parser, Stage

FOLDER = Path(__file__).parent / "model"
SPLITTER = "multilingual"
TRAINED = tuple("ar de es fr hi it ja pt ru tr vi zh".split())
"""The languages that the model has seen labels in, beside English."""
UNTRAINED = tuple(
    """bg ca cs da el et fa fi gl gu he hr hu hy id ka ko ku lt lv mk mn mr ms my nb nl no pl ro sk
    sl sq sr sv th uk ur""".split()
)
"""The other languages in which its encoder was aligned with English."""


def _parser(context: Context) -> Parser:
    from rulekit_multilingual.parser import MultilingualParser

    return MultilingualParser(context)


@hookimpl
def rulekit_parsers() -> dict[str, Callable[[Context], Parser]]:
    return {SPLITTER: _parser}


@hookimpl
def rulekit_models(lang: str) -> list[Path]:
    code = lang.lower().replace("_", "-").partition("-")[0]  # as in pt-BR and zh-hans
    return [FOLDER] if code in TRAINED or code in UNTRAINED else []


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    settings = context.settings
    if not (settings.detect_lang or rulekit_models(settings.lang)):
        return []
    from rulekit_multilingual.stage import LanguageStage

    return [LanguageStage(settings.lang)]
