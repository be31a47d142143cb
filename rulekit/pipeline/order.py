"""Which stages a run needs, and in what order."""

from collections.abc import Collection, Iterable
from fnmatch import filter as matching
from graphlib import CycleError, TopologicalSorter

from rulekit.errors import RulekitError
from rulekit.graph import Field
from rulekit.plugin.parts import Stage


def sources_of(stage: Stage, layers: Collection[str]) -> set[str]:
    """The layers that a stage reads: all that it needs, and those among ``layers`` that it uses."""
    return {*stage.needs, *(layer for use in stage.uses for layer in matching(layers, use))}


def plan(stages: Iterable[Stage], given: Collection[str], goals: Collection[str]) -> list[Stage]:
    """The stages that the goals draw on, each after the stages whose layers it reads.

    Stages that could run in either order are sorted by name, so the order of plugins never matters.
    """
    by_name: dict[str, Stage] = {}
    providers: dict[str, str] = {}
    for stage in stages:
        if by_name.setdefault(stage.name, stage) is not stage:
            raise RulekitError(f"the stages {by_name[stage.name]} and {stage} have the same name.")
        for layer in set(stage.provides) - set(given):
            if providers.setdefault(layer, stage.name) != stage.name:
                raise RulekitError(
                    f"the stages {by_name[providers[layer]]} and {stage} both provide '{layer}'."
                )
    flow: dict[str, list[str]] = {}
    wanted = [providers[goal] for goal in goals if goal in providers]
    for name in wanted:  # grows while it is walked
        if name not in flow:
            read = sources_of(by_name[name], providers)
            flow[name] = sorted({providers[layer] for layer in read if layer in providers})
            wanted += flow[name]
    # Not networkx, whose import alone would be a tenth of the start-up.
    try:
        return [
            by_name[name] for name in TopologicalSorter(dict(sorted(flow.items()))).static_order()
        ]
    except CycleError as error:
        cycle = " -> ".join(str(by_name[name]) for name in error.args[1])
        raise RulekitError(f"these stages need each other: {cycle}.") from None


def unmet(stages: Collection[Stage], given: Collection[str]) -> list[tuple[Stage, str]]:
    """Each stage with a layer that it needs and nothing provides."""
    layers = set(given).union(*(stage.provides for stage in stages))
    return [(stage, layer) for stage in stages for layer in sorted(set(stage.needs) - layers)]


def fields_of(stages: Iterable[Stage]) -> list[Field]:
    """The fields that stages declare, in order of name. Stages that share one must agree on it."""
    found: dict[str, tuple[Field, Stage]] = {}
    for stage in stages:
        for field in stage.fields:
            if not isinstance(field, Field):
                raise RulekitError(f"the stage {stage} declares {field!r}, not a rulekit.Field.")
            first, by = found.setdefault(field.name, (field, stage))
            if first != field:
                raise RulekitError(
                    f"the stages {by} and {stage} give the field '{field.name}' different types, "
                    "or one gives it to a finding and the other to a review."
                )
    return [found[name][0] for name in sorted(found)]
