"""From counted edges to the terms that the seeds reach, with their ranks and chains."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import networkx as nx

from rulekit.engine.propagation import Term
from rulekit.learning.counts import Counts, Edge

_LEAST_SHARE = 0.3
"""A word that rules reach in fewer of its mentions is a general word of this corpus."""


@dataclass(frozen=True)
class Reached:
    """A term that propagation reached. ``chain`` leads back to a seed: rule, term, rule, term."""

    count: int
    weight: float
    chain: tuple[str, ...]


def propagate(
    counts: Counts, support: int, opinions: Collection[str], barred: Collection[Term] = ()
) -> dict[Term, Reached]:
    """Accept, round by round, each term that known terms yield often enough.

    The new ``opinions`` have been voted on, and need only be reached. No other is accepted.
    """

    def is_supported(term: Term) -> bool:
        if term[0] == "opinions":
            return term[1] in opinions
        return totals[term] >= max(support, _LEAST_SHARE * counts.mentions[term[1]])

    waiting: dict[Term, list[Edge]] = defaultdict(list)
    for edge in counts.edges:
        for need in edge.needs:
            waiting[need].append(edge)
    flow: nx.DiGraph = nx.DiGraph()
    totals: Counter[Term] = Counter()
    chains: dict[Term, tuple[str, ...]] = {}
    best: dict[Term, tuple[int, str, str]] = {}
    parents: dict[Term, Edge] = {}
    ready = {edge for edge in counts.edges if not edge.needs}
    while ready:
        for edge in ready:
            count = counts.edges[edge]
            source = edge.source or ("", "")
            # Several rules often see one mention; a pair of terms counts as its best rule does.
            earlier = flow.get_edge_data(source, edge.term, {"weight": 0})["weight"]
            flow.add_edge(source, edge.term, weight=max(count, earlier))
            totals[edge.term] += max(count - earlier, 0)
            merit = (-count, edge.rule, str(source))
            if edge.term not in chains and merit < best.get(edge.term, (0, "", "")):
                best[edge.term], parents[edge.term] = merit, edge
        accepted = [
            term
            for term in {edge.term for edge in ready}
            if term not in chains and term not in barred and is_supported(term)
        ]
        for term in accepted:
            edge = parents[term]
            above = chains[edge.source] if edge.source in edge.needs and edge.source else ()
            chains[term] = (edge.rule, *(edge.source or ())[1:], *above)
        ready = {e for term in accepted for e in waiting[term] if all(n in chains for n in e.needs)}
    weights = _authority(flow)
    return {
        term: Reached(
            min(totals[term], counts.mentions[term[1]]) or totals[term], weights[term], chain
        )
        for term, chain in chains.items()
    }


def _authority(flow: nx.DiGraph) -> dict[Term, float]:
    """PageRank, on a graph built in a fixed order so that equal corpora give equal ranks."""
    ordered: nx.DiGraph = nx.DiGraph()
    ordered.add_weighted_edges_from(sorted(flow.edges(data="weight")))
    volume = dict(ordered.out_degree(weight="weight"))
    return (
        nx.pagerank(ordered, personalization=volume, dangling=volume, max_iter=500)
        if volume
        else {}
    )
