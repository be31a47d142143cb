"""``plugins list``: what each plugin brings to a run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from rulekit.batch.pipeline import Pipeline
from rulekit.errors import RulekitError
from rulekit.models import Model
from rulekit.pipeline.loading import plugins_for
from rulekit.pipeline.plugins import Plugins
from rulekit.plugin.options import settings_of
from rulekit.plugin.parts import Context


@dataclass(frozen=True)
class Inventory:
    """``provides`` lists each plugin's parts by kind. ``stages`` has the run's, in order."""

    versions: dict[str, str]
    provides: dict[str, dict[str, list[str]]]
    stages: list[str]
    problems: list[str]

    def __str__(self) -> str:
        lines = []
        for name, version in self.versions.items():
            lines.append(f"{name} ({version})")
            lines += [
                f"  {kind}: {', '.join(parts)}" for kind, parts in self.provides[name].items()
            ]
        order = [f"{number:3}. {stage}" for number, stage in enumerate(self.stages, 1)]
        return "\n".join([*lines, *["", "Stages, in order:"] * bool(order), *order])


def inventory(**settings: Any) -> Inventory:
    """Describe the plugins of the run that ``load(**settings)`` gives, broken ones included."""
    plugins = plugins_for(settings, tolerant=True)
    context = Context(settings_of(settings, plugins), plugins)
    versions = {}
    for name, point in sorted(plugins.installed.items()):
        state = ", switched off" * (name in plugins.disabled) + ", broken" * (
            name in plugins.faults
        )
        versions[name] = f"{point.dist.name} {point.dist.version}{state}" if point.dist else state
    problems = [
        f"the plugin '{name}' cannot be loaded: {why}" for name, why in plugins.faults.items()
    ]
    try:
        stages = Pipeline(context).stages
    except RulekitError as error:
        stages = []
        problems.append(str(error))
    provides: dict[str, dict[str, list[str]]] = {name: {} for name in versions}
    for kind, parts in _parts(context, plugins, {stage.name for stage in stages}).items():
        for name, items in parts.items():
            provides[name] |= {kind: list(items)} if items else {}
    order = [f"{s.name} ({s.plugin}): {', '.join(sorted(s.provides))}" for s in stages]
    return Inventory(versions, provides, order, problems)


def _parts(context: Context, plugins: Plugins, running: set[str]) -> dict[str, dict[str, Any]]:
    lang = context.settings.lang

    def each(hook: str, show: Any, **arguments: object) -> dict[str, list[str]]:
        answers = plugins.answers(hook, None, **arguments).items()
        return {name: list(dict.fromkeys(map(show, items))) for name, items in answers}

    def place(item: Any) -> str:
        return f"{item.parent.name}/{item.name}" if isinstance(item, Path) else str(item.name)

    stages: dict[str, list[str]] = {}
    fields: dict[str, list[str]] = {}
    for stage in context.stages:
        idle = " (not in this run)" * (stage.name not in running)
        stages.setdefault(stage.plugin, []).append(stage.name + idle)
        fields.setdefault(stage.plugin, []).extend(f"{f.name} (of a {f.of})" for f in stage.fields)
    return {
        "stages": stages,
        "fields": fields,
        **{hook: each(hook, str) for hook in ("parsers", "readers", "writers")},
        "predicates": each("predicates", str, context=context),
        "rule packs": each("rule_packs", place, lang=lang),
        "lexicons": each("lexicons", place, lang=lang),
        "models": each("models", lambda folder: Model.open(folder).kind, lang=lang),
        "commands": _commands(plugins),
        "settings": {n: [f"{k} = {v!r}" for k, v in o.items()] for n, o in context.options.items()},
    }


def _commands(plugins: Plugins) -> dict[str, list[str]]:
    """The commands that each plugin adds to an empty command line."""
    added = {}
    for name in plugins.installed.keys() - {*plugins.disabled, *plugins.faults}:
        groups = {group: click.Group(group) for group in ("train", "rules", "plugins")}
        cli = click.Group("rulekit", dict(groups))
        plugins.answers("commands", name, cli=cli)
        added[name] = [command for command in cli.commands if command not in groups]
        added[name] += [
            f"{group} {command}" for group in groups for command in groups[group].commands
        ]
    return added
