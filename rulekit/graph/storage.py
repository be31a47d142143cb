"""A graph as JSON, with its scores, spans and links, for caches. Vectors are left out."""

import json
from dataclasses import astuple, replace
from typing import Any

from rulekit.graph.layers import Evidence, Link, Scores, Span
from rulekit.graph.model import COLUMNS, ROOT, Graph, Word


def dumps(graph: Graph) -> bytes:
    return json.dumps(
        [
            graph.text,
            [getattr(graph, name) for name in COLUMNS],
            [sentence.stop for sentence in graph.sentences],
            [[words.start, words.stop, form] for words, form in graph.multiwords.items()],
            {name: [list(s.values), s.evidence] for name, s in graph.scores.items()},
            {name: list(map(astuple, spans)) for name, spans in graph.spans.items()},
            {name: list(map(astuple, links)) for name, links in graph.links.items()},
        ],
        separators=(",", ":"),
        default=float,
    ).encode()


def loads(data: bytes) -> Graph:
    text, columns, stops, multiwords, scores, spans, links = json.loads(data)
    graph = Graph(text, multiwords={range(start, stop): form for start, stop, form in multiwords})
    rows = list(zip(*columns, strict=True))
    for stop in stops:
        first = len(graph)
        graph.add_sentence(
            Word._make([*fields, 0 if head == ROOT else head - first + 1, deprel])
            for *fields, head, deprel in rows[first:stop]
        )
    graph.scores = {name: Scores(values, Evidence(*by)) for name, (values, by) in scores.items()}
    graph.spans = {name: list(map(_span, items)) for name, items in spans.items()}
    graph.links = {name: list(map(_link, items)) for name, items in links.items()}
    return graph


def _evidence(items: list[list[str]]) -> tuple[Evidence, ...]:
    return tuple(Evidence(*item) for item in items)


def _span(item: list[Any]) -> Span:
    return Span(item[0], item[1], item[2], _evidence(item[3]), *map(tuple, item[4:]))


def _link(item: list[Any]) -> Link:
    aspect, opinion, by, *rest = item
    link = Link(aspect and _span(aspect), opinion and _span(opinion), _evidence(by), *rest)
    return replace(link, extra=tuple((name, value) for name, value in link.extra))
