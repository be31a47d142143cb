"""Which stages a run needs, and in what order."""

from collections.abc import Collection, Iterable
from fnmatch import filter as matching

from rulekit.errors import RulekitError
from rulekit.pipeline.parts import Stage


def plan(stages: Iterable[Stage], given: Collection[str], goals: Collection[str]) -> list[Stage]:
    """The stages that the goals draw on, each after its sources. Names settle what is left open."""
    import networkx as nx

    by_name: dict[str, Stage] = {}
    providers: dict[str, str] = {}
    for stage in stages:
        if by_name.setdefault(stage.name, stage) is not stage:
            raise RulekitError(f"two stages are named '{stage.name}'; uninstall one plugin.")
        for layer in set(stage.provides) - set(given):
            if providers.setdefault(layer, stage.name) != stage.name:
                raise RulekitError(
                    f"the stages '{providers[layer]}' and '{stage.name}' both provide '{layer}'."
                )
    flow: nx.DiGraph = nx.DiGraph()
    flow.add_nodes_from(by_name)
    for stage in by_name.values():
        read = [*stage.needs, *(layer for use in stage.uses for layer in matching(providers, use))]
        flow.add_edges_from((providers[layer], stage.name) for layer in read if layer in providers)
    ends = {providers[goal] for goal in goals if goal in providers}
    flow = flow.subgraph(ends.union(*(nx.ancestors(flow, end) for end in ends)))
    if not nx.is_directed_acyclic_graph(flow):
        cycle = [name for name, _ in nx.find_cycle(flow)]
        raise RulekitError(f"these stages need each other: {' -> '.join([*cycle, cycle[0]])}.")
    return [by_name[name] for name in nx.lexicographical_topological_sort(flow)]


def unmet(stages: Collection[Stage], given: Collection[str]) -> list[tuple[str, str]]:
    """Each stage's name with a layer that it needs and nothing provides."""
    layers = set(given).union(*(stage.provides for stage in stages))
    return [(stage.name, layer) for stage in stages for layer in sorted(set(stage.needs) - layers)]
