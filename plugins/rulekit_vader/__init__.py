"""Polarity from lexicons: VADER's words and heuristics, with scope read off the tree."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    from rulekit import Context, Stage
    from rulekit.lexicon import Source


@hookimpl
def rulekit_lexicons(lang: str) -> list[Source]:
    from rulekit_vader.words import sources

    return sources() if lang == "en" else []


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    from rulekit_vader.stages import PolarityStage, SentimentStage

    return [PolarityStage(context), SentimentStage(context)]
