"""A graph with its scores, marks, spans, links and relations as a networkx graph."""

import json
import re
from dataclasses import asdict
from typing import Any

import networkx as nx

from rulekit.graph.findings import Finding
from rulekit.graph.layers import ROLES, Span
from rulekit.graph.model import COLUMNS, ROOT, Graph

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_networkx(graph: Graph) -> nx.MultiDiGraph:
    """Edges have a ``kind``: ``dependency``, ``word`` (span to word), ``link`` or a role.

    A link runs from its opinion to its aspect; one with a single end is a loop on that end.
    """
    result: nx.MultiDiGraph = nx.MultiDiGraph(text=graph.text, **graph.labels)
    for number, sentence in enumerate(graph.sentences):
        for word in sentence:
            fields = {name: getattr(graph, name)[word] for name in COLUMNS}
            fields |= {name: float(layer.values[word]) for name, layer in graph.scores.items()}
            fields |= {name: layer.values[word] for name, layer in graph.vectors.items()}
            result.add_node(word, kind="word", sentence=number, **fields)
    for layer, marks in graph.marks.items():
        for mark in marks:
            result.nodes[mark.opinion][layer] = mark.evidence.name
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
                status=link.status if isinstance(link, Finding) else None,
            )
    for layer, relations in graph.relations.items():
        for relation in relations:
            word = add(layer, relation.word)
            result.nodes[word].update(type=relation.type, direction=relation.direction)
            for role, filler in zip(ROLES, relation.roles(), strict=True):
                if filler:
                    result.add_edge(word, add(layer, filler), kind=role, evidence=relation.evidence)
    return result


def write_graphml(graph: nx.Graph, file: Any) -> None:
    """Write to a path or a stream. Nested values become JSON, and vectors are dropped."""

    def text(value: object) -> str:
        return _NOT_XML.sub(
            "\ufffd", value if isinstance(value, str) else json.dumps(value, default=asdict)
        )

    def plain(values: dict[str, Any]) -> dict[str, Any]:
        kept = {k: v for k, v in values.items() if v is not None and not hasattr(v, "shape")}
        return {k: v if isinstance(v, int | float) else text(v) for k, v in kept.items()}

    copy = type(graph)(**plain(graph.graph))
    copy.add_nodes_from((text(node), plain(values)) for node, values in graph.nodes(data=True))
    copy.add_edges_from(
        (text(a), text(b), plain(values)) for a, b, values in graph.edges(data=True)
    )
    nx.write_graphml(copy, file)
