"""Setting up a run."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rulekit.errors import RulekitError
from rulekit.messages import warn
from rulekit.pipeline.plugins import Plugins
from rulekit.pipeline.runner import Runner
from rulekit.plugin.parts import Context, Stage
from rulekit.settings import Settings


def make_context(*, plugins: Iterable[object] = (), **settings: Any) -> Context:
    """Check settings, and find the plugins and models for them."""
    checked = Settings.of(settings)
    return Context(checked, Plugins(plugins, checked.disable_plugin))


def training_context(splitter: str = "words", **settings: Any) -> Context:
    """As ``make_context``. In a language with no parser at hand, models learn from words alone."""
    context = make_context(**settings)
    if context.settings.parser or context.wants_rules or context.model("parser"):
        return context
    return Context(replace(context.settings, parser=splitter), context.plugins)


def check_useful(pipeline: Runner) -> None:
    """Refuse a run that could find nothing, and report the stages that it leaves idle."""
    context = pipeline.context
    sources = {layer for layer in pipeline.layers if layer.endswith(".candidates")}
    own_rules = context.settings.rules or context.settings.only_rules
    if not (own_rules or context.lexicons.names() & {"opinions", "aspects"}):
        sources.discard("rules.candidates")
    if not sources and not any(stage.learned for stage in pipeline.stages):
        raise RulekitError(
            f"nothing can find opinions in language '{context.settings.lang}' with the preset "
            f"'{context.settings.preset}'. For the rules, give opinion words with --lexicon. Or "
            "train a model with 'rulekit train aspects', 'triplets', 'sentiment' or "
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
