"""VADER's word lists, its heuristics of emphasis, and the sentiment of a review."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    from rulekit import Context, Stage
    from rulekit.api.lexicons import Source


@hookimpl
def rulekit_lexicons(lang: str) -> list[Path | Source]:
    from rulekit_vader.words import sources

    return [Path(__file__).with_name("lexicons"), *(sources() if lang == "en" else [])]


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    from rulekit_vader.sentiment import SentimentStage
    from rulekit_vader.strength import StrengthStage

    return [StrengthStage(context), SentimentStage(context)]
