"""The core's own parts, registered as any plugin's would be."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rulekit.hooks import hookimpl

if TYPE_CHECKING:
    from rulekit.engine.conditions import Predicate
    from rulekit.files.formats import Reader, Writer
    from rulekit.pipeline.parts import Context, Parser, Stage


@hookimpl
def rulekit_parsers() -> dict[str, Callable[[Context], Parser]]:
    from rulekit.text.parser import WordsParser

    return {"words": WordsParser}


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    from rulekit.encoding.stage import EncoderStage
    from rulekit.engine.stage import RuleStage
    from rulekit.opinions.fusion import FusionStage
    from rulekit.opinions.phrases import PhraseStage

    by_encoder = {model.encoder: model for model in context.models if model.encoder}
    stages: list[Stage] = [EncoderStage(context, model) for model in by_encoder.values()]
    if context.settings.preset != "learned" and (context.wants_rules or not context.splitter):
        stages += [RuleStage(context), PhraseStage(context)]
    return [*stages, FusionStage(context)]


@hookimpl
def rulekit_predicates() -> dict[str, Predicate]:
    return {
        "first": lambda graph, word: word == graph.sentence_of[word].start,
        "comparative": lambda graph, word: graph.degree(word) == "Cmp",
        "superlative": lambda graph, word: graph.degree(word) == "Sup",
        "in_question": lambda graph, word: "?" in graph.form[graph.sentence_of[word][-1]],
    }


@hookimpl
def rulekit_readers() -> dict[str, Reader]:
    from rulekit.files.readers import READERS

    return READERS


@hookimpl
def rulekit_writers() -> dict[str, Writer]:
    from rulekit.files.writers import WRITERS

    return WRITERS
