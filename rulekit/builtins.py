"""The core's own parts, registered as any plugin's would be."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rulekit.hooks import hookimpl

if TYPE_CHECKING:
    from rulekit.engine.conditions import Predicate
    from rulekit.files.formats import Reader, Writer
    from rulekit.plugin.parts import Context, Parser, Stage


@hookimpl
def rulekit_parsers() -> dict[str, Callable[[Context], Parser]]:
    from rulekit.pipeline.splitting import WordsParser

    return {"words": WordsParser}


@hookimpl
def rulekit_stages(context: Context) -> list[Stage]:
    from rulekit.opinions.candidates import RuleStage
    from rulekit.opinions.polarity import PolarityStage
    from rulekit.opinions.scope import ScopeStage
    from rulekit.opinions.selection import SelectionStage
    from rulekit.pipeline.encoding import EncoderStage

    by_encoder = {model.encoder: model for model in context.models if model.encoder}
    stages: list[Stage] = [EncoderStage(context, model) for model in by_encoder.values()]
    if context.wants_rules or not context.splitter:
        stages.append(ScopeStage(context))
        if context.settings.preset != "learned":
            stages.append(RuleStage(context))
    return [*stages, PolarityStage(context), SelectionStage(context)]


@hookimpl
def rulekit_predicates(context: Context) -> dict[str, Predicate]:
    from rulekit.engine.view import View
    from rulekit.graph import Graph, Span
    from rulekit.opinions.reading.negation import Negation, is_presupposed

    def negated(graph: Graph, word: int) -> bool:
        return bool(Negation(View(graph, context.lexicons)).denials(Span(word, word + 1, word)))

    return {
        "negated": negated,
        "presupposed": is_presupposed,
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
