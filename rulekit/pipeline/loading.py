"""Setting up a run."""

from collections.abc import Iterable, Mapping
from typing import Any

from rulekit.errors import RulekitError
from rulekit.messages import warn
from rulekit.pipeline.languages import splitter_of
from rulekit.pipeline.plugins import Plugins
from rulekit.pipeline.runner import Runner
from rulekit.plugin.options import settings_of
from rulekit.plugin.parts import Context, Stage
from rulekit.settings import Settings


def make_context(*, plugins: Iterable[object] = (), **settings: Any) -> Context:
    """Check settings, and find the plugins and models for them."""
    found = plugins_for(settings, plugins)
    return Context(settings_of(settings, found), found)


def plugins_for(
    settings: Mapping[str, Any], extra: Iterable[object] = (), tolerant: bool = False
) -> Plugins:
    """The plugins that a run's keywords leave switched on."""
    disabled = Settings.of({"disable_plugin": settings.get("disable_plugin")}).disable_plugin
    return Plugins(extra, disabled, tolerant)


def training_context(splitter: str | None = None, **settings: Any) -> Context:
    """As ``make_context``. In a language with no parser at hand, models learn from words alone.

    Those are the words of ``splitter``, or else the ones that the bundled model reads.
    """
    context = make_context(**settings)
    if context.settings.detect_lang:
        raise RulekitError("a model is trained for one language. Give its code with --lang.")
    if context.settings.parser or context.wants_rules or context.model("parser"):
        return context
    return context.changed(parser=splitter or splitter_of(context) or "words")


def check_useful(pipeline: Runner) -> None:
    """Refuse a run that could find nothing, and report the stages that it leaves idle."""
    context = pipeline.context
    sources = {layer for layer in pipeline.layers if layer.endswith(".candidates")}
    own_rules = context.settings.rules or context.settings.only_rules
    if not (own_rules or context.lexicons.names() & {"opinions", "aspects"}):
        sources.discard("rules.candidates")
    if not sources and not any(stage.learned for stage in pipeline.stages):
        unknown = "" if context.models else "No bundled model knows it, so check the code. "
        raise RulekitError(
            f"nothing can find opinions in language '{context.settings.lang}' with the preset "
            f"'{context.settings.preset}'. {unknown}For the rules, give opinion words with "
            "--lexicon. Or train a model with 'rulekit train aspects', 'triplets', 'sentiment' or "
            "'comparatives', and give its folder with --model."
        )
    for stage in pipeline.idle:
        warn(why_idle(stage))


def why_idle(stage: Stage) -> str:
    """Why a stage does not run, and what its author can do."""
    layers = " or ".join(f"'{layer}'" for layer in sorted(stage.provides))
    cause = f"nothing reads {layers}" if layers else "it provides nothing"
    return (
        f"The stage {stage} never runs, because {cause}. To add a value to the record, it must "
        "declare a Field and provide a layer of that name. If it is only for rules that may read "
        "it, set on_demand = True."
    )
