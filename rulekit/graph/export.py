"""A graph with all its layers as a networkx graph."""

from typing import Any

import networkx as nx

from rulekit.graph.layers import Span
from rulekit.graph.model import COLUMNS, ROOT, Graph


def to_networkx(graph: Graph) -> nx.MultiDiGraph:
    """Edges have a ``kind``: ``dependency``, ``word`` (span to word) or ``link``.

    A link runs from its opinion to its aspect; one with a single end is a loop on that end.
    """
    result: nx.MultiDiGraph = nx.MultiDiGraph(text=graph.text, **graph.labels)
    for number, sentence in enumerate(graph.sentences):
        for word in sentence:
            fields = {name: getattr(graph, name)[word] for name in COLUMNS}
            fields |= {name: float(layer.values[word]) for name, layer in graph.scores.items()}
            fields |= {name: layer.values[word] for name, layer in graph.vectors.items()}
            result.add_node(word, kind="word", sentence=number, **fields)
    for word, head in enumerate(graph.head):
        if head != ROOT:
            result.add_edge(head, word, kind="dependency", deprel=graph.deprel[word])

    def add(layer: str, span: Span) -> Any:
        node = (layer, span.start, span.stop)
        if node not in result:
            result.add_node(node, kind="span", text=graph.text_of(span), evidence=span.evidence)
            result.add_edges_from(((node, w) for w in range(span.start, span.stop)), kind="word")
        return node

    for layer, spans in graph.spans.items():
        for span in spans:
            add(layer, span)
    for layer, links in graph.links.items():
        for link in links:
            ends = [add(layer, span) for span in (link.opinion, link.aspect) if span]
            result.add_edge(
                ends[0],
                ends[-1],
                kind="link",
                layer=layer,
                polarity=link.polarity,
                score=link.score,
                confidence=link.confidence,
                evidence=link.evidence,
            )
    return result
