"""From the scores of one window's spans to the links that the scorers propose."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rulekit.graph import POLARITIES, Evidence, Graph, Link, Span
from rulekit.linear import Floats, softmax
from rulekit.opinions.layers import GIVEN
from rulekit_bilstm.decoding import ASPECT, OPINION, best_spans, overlap, sigmoid
from rulekit_bilstm.features import Extent, Facts
from rulekit_bilstm.senses import Senses

EVIDENCE = Evidence("model", "bilstm")
_LEAST_CONFIDENCE = 0.04
_SECOND_ASPECT = 0.5


@dataclass
class Window:
    """Words that were scored together. ``chances`` go by (first word, length - 1, role)."""

    graph: Graph
    words: range
    facts: Facts
    states: Floats
    chances: Floats

    def span(self, extent: Extent | None) -> Span | None:
        start = self.words.start
        return extent and self.graph.span(start + extent[0], start + extent[1] + 1, (EVIDENCE,))

    def paired(self, pairer: Any, aspects: list[Extent], opinions: list[Extent]) -> list[Floats]:
        """The pair scorer's outputs, for the opinions with no aspect and then with each."""
        pairs = [(aspect, opinion) for aspect in (None, *aspects) for opinion in opinions]
        indexes = [(a, o) for a in range(len(aspects) + 1) for o in range(len(opinions))]
        # The runtime cannot quantise an empty input, so an unused row stands in for none.
        lists = {"aspects": aspects, "opinions": opinions, "pairs": indexes}
        inputs = {name: np.array(rows or [(0, 0)], np.int64) for name, rows in lists.items()}
        features = self.facts.pairs(pairs or [(None, (0, 0))])
        outputs: list[Floats] = pairer.run(
            None, {"states": self.states, "features": features, **inputs}
        )
        return outputs

    def mentions(self, aspects: dict[Extent, float], polarities: Floats) -> Iterator[Link]:
        for (aspect, chance), logits in zip(aspects.items(), polarities, strict=False):
            yield scored_link(self.span(aspect), None, chance, logits)


def findings(
    window: Window, pairer: Any, inside: Floats, terms: Floats, senses: Senses
) -> Iterator[Link]:
    """Each opinion with its likeliest aspect or none, and each aspect term alone.

    An event's bounds are uncertain, so no one span of it is likely. Its confidence therefore comes
    from ``inside``, each word's chance of lying in an aspect and in an opinion. ``terms`` are the
    chances of spans that name a part or feature, whether or not anything is said of it.
    """
    named = with_given(best_spans(terms), window.graph, window.words)
    aspects, opinions = (
        {
            (first, last): float(inside[first : last + 1, role].max())
            for first, last in best_spans(window.chances[..., role], 0.02)
        }
        for role in (ASPECT, OPINION)
    )
    opinions = {span: chance for span, chance in opinions.items() if chance >= 0.1}
    if not named and not opinions:
        return
    links, polarities, described = window.paired(pairer, [*aspects, *named], list(opinions))
    linked = sigmoid(links[:, 0]).tolist()
    for number, (opinion, chance) in enumerate(opinions.items()):
        options = [
            (linked[row] * (aspects[aspect] ** 0.3 if aspect else 1), row, aspect)
            for at, aspect in enumerate((None, *aspects))
            if not overlap(aspect, opinion) and (row := at * len(opinions) + number) >= 0
        ]
        options.sort(reverse=True)
        best = options[0]
        more = [o for o in options[1:] if o[0] > _SECOND_ASPECT and o[2] and best[2]]
        for share, row, aspect in (best, *more):
            confidence = chance * (share / best[0]) if best[0] else chance
            link = scored_link(
                window.span(aspect), window.span(opinion), confidence, links[row, 1:]
            )
            yield senses.describe(link, described[row])
    yield from window.mentions(named, polarities[len(aspects) :])


def every_pair(window: Window, pairer: Any) -> Iterator[Link]:
    """All likely pairs and aspects, for a model that scores nothing but whole spans."""
    aspects = with_given(best_spans(window.chances[..., ASPECT]), window.graph, window.words)
    opinions = best_spans(window.chances[..., OPINION])
    if not aspects and not opinions:
        return
    links, polarities = window.paired(pairer, list(aspects), list(opinions))
    pairs = [(aspect, opinion) for aspect in (None, *aspects) for opinion in opinions]
    linked = sigmoid(links[:, 0]).tolist()
    for (aspect, opinion), chance, logits in zip(pairs, linked, links[:, 1:], strict=False):
        chance *= opinions[opinion] * (aspects[aspect] if aspect else 1)
        if chance >= _LEAST_CONFIDENCE and not overlap(aspect, opinion):
            yield scored_link(window.span(aspect), window.span(opinion), chance, logits)
    yield from window.mentions(aspects, polarities)


def with_given(aspects: dict[Extent, float], graph: Graph, window: range) -> dict[Extent, float]:
    """A window's aspects, with those that the caller names in place of any that they touch."""
    given = [
        (span.start - window.start, min(span.stop, window.stop) - window.start - 1)
        for span in graph.spans.get(GIVEN, ())
        if span.start in window
    ]
    found = {a: p for a, p in aspects.items() if not any(overlap(a, g) for g in given)}
    return found | dict.fromkeys(given, 1.0)


def scored_link(
    aspect: Span | None, opinion: Span | None, confidence: float, logits: Floats
) -> Link:
    """A link with the polarity of the highest logit."""
    chances = softmax(logits)
    score, polarity = float(chances[0] - chances[1]), POLARITIES[int(chances.argmax())]
    return Link(aspect, opinion, (EVIDENCE,), polarity, score, confidence=confidence)
