"""What a plugin builds its parsers and stages from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, Any

from rulekit.encoding import ENCODER_FILE, vector_layer
from rulekit.errors import RulekitError, unknown
from rulekit.models import Model
from rulekit.plugin.options import options_of

if TYPE_CHECKING:
    from rulekit.encoding.encoder import Encoder
    from rulekit.engine.conditions import Predicate
    from rulekit.graph import Field, Graph
    from rulekit.lexicon import Lexicons
    from rulekit.plugin.registry import Registry
    from rulekit.rules.rule import Rule
    from rulekit.settings import Settings

WORDS = "words"
"""Sentences and words with their offsets."""
SYNTAX = "syntax"
"""Lemmas, tags, features and the dependency tree."""


class Parser(ABC):
    """Turns texts into graphs."""

    provides: Collection[str] = frozenset({WORDS, SYNTAX})
    uses_gpu = False
    """Set by ``load``. Such a parser runs in one process, unless more workers are asked for."""

    def load(self) -> None:  # noqa: B027 - optional
        """Load models. Called once, before the first text, and only if there is text to parse."""

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> list[Graph]:
        """Return one graph for each text, the same whatever else is in the batch."""


class Stage(ABC):
    """Adds layers to graphs.

    A stage runs after those that provide what it ``needs``, and after any that provide what it
    ``uses`` if present; ``*`` in ``uses`` stands for any text. It runs only if the output draws
    on something that it ``provides``. One that nothing draws on is reported, unless it is
    ``on_demand``.

    ``fields`` declares what it adds to the record. It either provides a layer with the field's name
    and writes that in ``graph.values``, or puts the values in the ``extra`` of its candidates.
    A stage is never run by two threads at once.
    """

    name: str
    needs: Collection[str] = frozenset({WORDS})
    uses: Collection[str] = frozenset()
    provides: Collection[str] = frozenset()
    fields: Collection[Field] = ()
    on_demand = False
    """Whether it is only there for the rules or stages that may read it."""
    learned = False
    """Whether this is a learned scorer, which ``--preset rules`` leaves out."""
    plugin = ""
    """The name of the plugin that offered it, which rulekit sets."""

    def __str__(self) -> str:
        return f"'{self.name}'" + f" (of the plugin '{self.plugin}')" * bool(self.plugin)

    def load(self, layers: Collection[str]) -> None:  # noqa: B027 - optional
        """Load models and data. Called once if the stage runs, with all the run's layers."""

    @abstractmethod
    def run(self, graphs: Sequence[Graph]) -> None:
        """Annotate each graph, the same way whatever else is in the batch."""


class Context:
    """The settings of a run, with the lexicons, rules and models that they select.

    ``options`` has each plugin's own settings, under the plugin's name.
    """

    rules_speak_alone = False
    """Set by the rule tools: scorers run for rules to test, but only rules make findings."""

    def __init__(self, settings: Settings, plugins: Registry) -> None:
        self.settings = settings
        self.plugins = plugins
        self.options = options_of(settings, plugins)
        self._encoders: dict[str | None, Encoder] = {}
        self._locks: dict[str, RLock] = {}
        self.own_models = [Model.open(folder) for folder in settings.model]
        if settings.detect_lang:
            self.own_models = [model for model in self.own_models if model.lang == settings.lang]
        for model in self.own_models:
            if model.lang != settings.lang:
                raise RulekitError(
                    f"the model in {model.folder} is for language '{model.lang}', and the run is "
                    f"in '{settings.lang}'. Add --lang {model.lang}."
                )
        # A bundled model cannot read the words of another splitter than its own.
        splitters = {model.splitter for model in self.own_models if model.splitter}
        self.models = self.own_models + [
            model
            for model in map(Model.open, plugins.models(settings.lang))
            if not model.splitter or splitters <= {model.splitter}
        ]

    def changed(self, **settings: Any) -> Context:
        """A run with some other settings, which shares the encoders that are loaded."""
        other = Context(replace(self.settings, **settings), self.plugins)
        other._encoders, other._locks = self._encoders, self._locks
        return other

    def lock(self, name: str) -> RLock:
        """The lock under which threads take turns at one part of the run."""
        return self._locks.get(name) or self._locks.setdefault(name, RLock())

    @property
    def wants_rules(self) -> bool:
        """Whether the user has asked for rules, which need a parse."""
        settings = self.settings
        return bool(settings.rules or settings.only_rules) or settings.preset == "rules"

    @property
    def parser_name(self) -> str | None:
        """The parser that the user names. Otherwise their models' own, where that is enough."""
        splitters = [model.splitter for model in self.own_models]
        if self.settings.parser or self.wants_rules or self.model("parser") or not all(splitters):
            return self.settings.parser
        return next(iter(splitters), None)

    def make_parser(self, name: str) -> Parser:
        parsers = self.plugins.named("parsers")
        if name not in parsers:
            raise RulekitError(unknown("parser", name, parsers))
        try:
            parser = parsers[name](self)
        except (RulekitError, OSError):
            raise
        except Exception as error:
            raise RulekitError(f"the parser '{name}' cannot be made: {error!r}") from error
        if not isinstance(parser, Parser):
            raise RulekitError(f"the parser '{name}' is {parser!r}, not a rulekit.Parser.")
        return parser

    @cached_property
    def splitter(self) -> str | None:
        """The name of the run's parser, if it gives words and no parse."""
        name = self.parser_name
        return name if name and SYNTAX not in self.make_parser(name).provides else None

    @cached_property
    def lexicons(self) -> Lexicons:
        from rulekit.lexicon import Lexicons, read_lexicons

        own = [source for path in self.settings.lexicon for source in read_lexicons(path)]
        return Lexicons([*self.plugins.lexicons(self.settings.lang), *own])

    @cached_property
    def predicates(self) -> dict[str, Predicate]:
        """The tests in Python that rules can call, by name."""
        return self.plugins.named("predicates", context=self)

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules in force: bundled, replaced, added and disabled as the settings say."""
        from rulekit.plugin.rule_selection import select_rules

        return select_rules(self)

    def with_rules(self, rules: Sequence[Rule]) -> Context:
        """The same run with other rules, sharing the lexicons and models that are loaded."""
        other = copy(self)
        other.lexicons, other.rules = self.lexicons, list(rules)
        vars(other).pop("stages", None)
        return other

    @cached_property
    def stages(self) -> list[Stage]:
        """The stages that plugins offer and the preset allows."""
        offered: list[Stage] = []
        for plugin, stages in self.plugins.answers("stages", context=self).items():
            for stage in stages:
                if not (isinstance(stage, Stage) and getattr(stage, "name", None)):
                    raise RulekitError(f"the plugin '{plugin}' gives {stage!r}, not a named Stage.")
                stage.plugin = plugin
                offered.append(stage)
        return [s for s in offered if not (s.learned and self.settings.preset == "rules")]

    @property
    def scored_layers(self) -> frozenset[str]:
        """The layers of learned stages that read nothing but the parse and its vectors."""
        parsed = {WORDS, SYNTAX, *map(vector_layer, self.models)}
        free = (s for s in self.stages if s.learned and parsed.issuperset({*s.needs, *s.uses}))
        return frozenset(layer for stage in free for layer in stage.provides)

    def model(self, *kinds: str) -> Model | None:
        """The user's model of one of these kinds, or else the bundled one."""
        return next((model for model in self.models if model.kind in kinds), None)

    def encoder(self, model: Model) -> Encoder:
        """The encoder that a model reads, loaded once however many models share it."""
        with self.lock("encoders"):
            return self._encoder(model)

    def _encoder(self, model: Model) -> Encoder:
        if model.encoder not in self._encoders:
            from rulekit.encoding.encoder import Encoder

            for carrier in (model, *self.models):
                if carrier.encoder == model.encoder and (carrier.folder / ENCODER_FILE).exists():
                    self._encoders[model.encoder] = Encoder(carrier)
                    break
            else:
                raise RulekitError(
                    f"the model in {model.folder} reads the encoder {model.encoder}, which is not "
                    "installed. Add --model with the folder that holds it, or train again."
                )
        return self._encoders[model.encoder]
