"""TextBlob's sentiment lexicon, and its noun phrases for aspects that the rules miss."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    from rulekit import Context, Stage
    from rulekit.api.lexicons import Source


@hookimpl
def rulekit_lexicons(lang: str) -> list[Source]:
    from rulekit.api.lexicons import Source
    from rulekit_textblob.library import opinion_entries

    return [Source("opinions", "textblob", opinion_entries)] if lang == "en" else []


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    from rulekit_textblob.phrases import NounPhraseStage

    return [NounPhraseStage(context)] if context.settings.lang == "en" else []
