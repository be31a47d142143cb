"""Running a parser and stages on one batch of reviews."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TypeVar

from rulekit.errors import RulekitError
from rulekit.graph import Graph
from rulekit.messages import warn
from rulekit.opinions.layers import GIVEN, OPINIONS, RECORD
from rulekit.pipeline.checks import parser_fault
from rulekit.pipeline.languages import in_language
from rulekit.pipeline.order import fields_of, plan, unmet
from rulekit.plugin.parts import SYNTAX, WORDS, Context, Parser, Stage
from rulekit.records import Result, Review

AnyStage = TypeVar("AnyStage", bound=Stage)
LONGEST_REVIEW = 200_000
"""In characters. A longer row gets an error in its record."""


class Runner:
    """A parser and the stages that the ``goals`` draw on, which by default are the record."""

    def __init__(self, context: Context, goals: Collection[str] | None = None) -> None:
        self.context = context
        self._offered = context.stages if goals is None or goals else []
        if goals is None:
            goals = [*RECORD, *(field.name for field in fields_of(self._offered))]
        self.goals = tuple(goals)
        if context.settings.detect_lang and not goals:
            raise RulekitError("a parser reads one language. Give its code with --lang.")
        self._others: dict[str, Runner | None] = {}
        self.parser_name = self._choose_parser()
        self._parser = context.make_parser(self.parser_name)
        self._parser_loaded = self._tags_checked = False
        self._corrections = None
        if context.settings.corrections:
            from rulekit.pipeline.corrections import Corrections

            self._corrections = Corrections(context.settings.corrections)
        self._loaded: set[str] = set()
        self._plans: dict[frozenset[str], list[Stage]] = {}
        self.stages = plan(self._offered, self._parser.provides, goals)
        self.fields = fields_of(self.stages)
        for stage, layer in unmet(self.stages, self._parser.provides):
            advice = "Choose another --parser" if layer == SYNTAX else "Install what provides it"
            raise RulekitError(
                f"the stage {stage} needs '{layer}', which nothing provides. {advice}."
            )
        self.layers = set(self._parser.provides).union(*(stage.provides for stage in self.stages))
        if any(stage.name == "rules" for stage in self.stages):
            for rule in context.rules:
                if rule.own and (absent := rule.layers() - self.layers):
                    warn(f"{rule.place}: skipping '{rule.id}': this run has no '{min(absent)}'.")

    def _choose_parser(self) -> str:
        if name := self.context.parser_name:
            return name
        stages = plan(self._offered, {WORDS, SYNTAX}, self.goals)
        if stages and not any(
            SYNTAX in needs for needs in (self.goals, *(s.needs for s in stages))
        ):
            return "words"
        ranks = self.context.plugins.named("default_parsers", context=self.context)
        if not ranks:
            raise RulekitError(
                f"no plugin offers a parser for the language '{self.context.settings.lang}'. Name "
                "one with --parser, or switch its plugin on."
            )
        return max(sorted(ranks), key=ranks.__getitem__)

    @property
    def idle(self) -> list[Stage]:
        """The stages on offer that do not run, though they were meant to reach the record."""
        running = {stage.name for stage in self.stages}
        return [s for s in self._offered if not s.on_demand and s.name not in running]

    def parts(self) -> list[object]:
        """The parser and the stages, with the plugins that they come from."""
        plugins = self.context.plugins
        names = {stage.plugin for stage in self.stages}
        names |= {n for n, made in plugins.answers("parsers").items() if self.parser_name in made}
        return [self._parser, *self.stages, *(plugins.loaded[n] for n in names if n)]

    def _load(self, stages: Iterable[Stage]) -> None:
        for stage in stages:
            if stage.name not in self._loaded:
                with self.context.lock(f"stage {stage.name}"), _loading(f"the stage {stage}"):
                    if stage.name not in self._loaded:  # another thread may have done it meanwhile
                        stage.load(self.layers)
                        self._loaded.add(stage.name)

    @property
    def parser(self) -> Parser:
        """The parser, with its models loaded."""
        if not self._parser_loaded:
            with self.context.lock("parser"), _loading(f"the parser '{self.parser_name}'"):
                if not self._parser_loaded:
                    self._parser.load()
                    self._parser_loaded = True
        return self._parser

    def stage(self, kind: type[AnyStage]) -> AnyStage:
        """The run's stage of a class, loaded."""
        stage = next((stage for stage in self.stages if isinstance(stage, kind)), None)
        if stage is None:
            raise RulekitError(
                f"this needs the stage '{kind.name}', which the run does not have. Rules need a "
                "parser that gives trees, and a preset other than 'learned'."
            )
        self._load([stage])
        return stage

    def _stages_for(self, layers: frozenset[str]) -> list[Stage]:
        """The stages for a graph from elsewhere. It may lack what the parser adds: vectors."""
        if layers not in self._plans:
            self._plans[layers] = plan(self._offered, {WORDS, SYNTAX, *layers}, self.goals)
        self._load(self._plans[layers])
        return self._plans[layers]

    def process(self, reviews: Sequence[Review]) -> list[Result]:
        """Process one batch of reviews that have their ids. A row that fails gets an error."""
        results = [
            Result(r.id or "", r.text, r.fields, error=r.error, columns=list(r.columns))
            for r in reviews
        ]
        handed: dict[Runner, list[int]] = {}
        for row, result in enumerate(results):
            if len(result.text) > LONGEST_REVIEW:
                result.error = f"the text has over {LONGEST_REVIEW:,} characters; split it"
            elif self._routes and not result.error:
                from rulekit.text.language import language_of

                result.language = language_of(result.text, self.context.lexicons)
                if other := result.language and self._runner_for(result.language):
                    handed.setdefault(other, []).append(row)
            elif self._corrections and self._corrections.cover(result):
                continue
            elif self._checks_language and not result.error:
                from rulekit.text.language import other_language

                result.language = other_language(result.text, self.context.lexicons)
        groups: dict[frozenset[str] | None, list[tuple[Review, Result]]] = {}
        for review, result in zip(reviews, results, strict=True):
            if not result.error and not result.language:
                key = None if review.graph is None else review.layers
                groups.setdefault(key, []).append((review, result))
        for layers, rows in groups.items():
            # Loading comes first: a missing model fails the run, not each of its rows.
            if layers is None:
                self._load(self.stages)
                self._run(rows, self.parser, self.stages)
            else:
                self._run(rows, None, self._stages_for(layers))
        for other, places in handed.items():
            for row, result in zip(
                places, other.process([reviews[r] for r in places]), strict=True
            ):
                results[row] = result
        return results

    @cached_property
    def _routes(self) -> bool:
        settings = self.context.settings
        return settings.detect_lang and settings.lang == "en" and OPINIONS in self.goals

    def _runner_for(self, lang: str) -> Runner | None:
        with self.context.lock("languages"):
            if lang not in self._others:
                context = in_language(self.context, lang)
                self._others[lang] = Runner(context) if context else None
            return self._others[lang]

    @cached_property
    def _checks_language(self) -> bool:
        context = self.context
        english = context.settings.lang == "en" and not context.own_models
        return english and OPINIONS in self.goals and not context.rules_speak_alone

    def _run(
        self, rows: list[tuple[Review, Result]], parser: Parser | None, stages: list[Stage]
    ) -> None:
        where = ""
        try:
            if parser:
                where = f", in the parser '{self.parser_name}'"
                graphs = self._parse(parser, [review.text for review, _ in rows])
            else:
                graphs = [r.graph.bare(r.layers) for r, _ in rows if r.graph is not None]
            where = ""
            for graph, (review, _) in zip(graphs, rows, strict=True):
                if given := [words for span in review.aspects if (words := graph.words_at(*span))]:
                    graph.spans[GIVEN] = [graph.span(words.start, words.stop) for words in given]
            for stage in stages:
                where = f", in the stage {stage}"
                with self.context.lock(f"stage {stage.name}"):
                    stage.run(graphs)
                if self._corrections and OPINIONS in stage.provides:
                    for graph, (_, result) in zip(graphs, rows, strict=True):
                        self._corrections.apply(graph, result)
            where = ""
            for graph, (_, result) in zip(graphs, rows, strict=True):
                result.fill(graph, self.fields)
        except Exception as error:
            if len(rows) == 1:
                known = isinstance(error, RulekitError)
                rows[0][1].error = (
                    str(error) if known else f"{type(error).__name__}: {error}{where}"
                )
                return
            for row in rows:
                self._run([row], parser, stages)

    def _parse(self, parser: Parser, texts: list[str]) -> list[Graph]:
        with self.context.lock("parser"):
            graphs = parser.parse(texts)
        if isinstance(graphs, Iterator):
            graphs = list(graphs)
        if fault := parser_fault(texts, graphs):
            raise RulekitError(f"the parser '{self.parser_name}' {fault}.")
        if not self._tags_checked and (first := next(filter(len, graphs), None)):
            self._tags_checked = True
            if SYNTAX in parser.provides and {*first.upos, *first.deprel} == {"_"}:
                warn(
                    f"The parser '{self.parser_name}' gives no tags and no tree, so rules will "
                    "find little. If that is meant, set its 'provides' to {'words'}."
                )
        return graphs


@contextmanager
def _loading(part: str) -> Iterator[None]:
    try:
        yield
    except (RulekitError, OSError):
        raise
    except Exception as error:
        raise RulekitError(f"{part} cannot be loaded: {error!r}") from error
