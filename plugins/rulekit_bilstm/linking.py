"""From the scores of one window's spans to the links that the scorers propose."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rulekit.api.layers import GIVEN
from rulekit.api.models import Floats, softmax
from rulekit.graph import POLARITIES, Evidence, Graph, Link, Span
from rulekit_bilstm.decoding import ASPECT, OPINION, best_spans, overlap, sigmoid
from rulekit_bilstm.features import Extent, Facts
from rulekit_bilstm.senses import Senses

Pair = tuple[Extent | None, Extent]
EVIDENCE = Evidence("model", "bilstm")
_LEAST_CONFIDENCE = 0.04
_ASPECT_POWER, _NO_ASPECT, _SECOND_ASPECT = 0.3, 0.8, 0.4
_LINK_POWER, _POOLED = 0.0, 0.5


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

    def scored(self, pairer: Any, aspects: list[Extent], pairs: list[Pair]) -> list[Floats]:
        """The pair scorer's outputs for these pairs, and for the ``aspects``, which hold theirs."""
        numbers = {aspect: number for number, aspect in enumerate((None, *aspects))}
        opinions = {opinion: at for at, opinion in enumerate(dict.fromkeys(o for _, o in pairs))}
        indexes = [(numbers[aspect], opinions[opinion]) for aspect, opinion in pairs]
        # The runtime cannot quantise an empty input, so an unused row stands in for none.
        lists = {"aspects": aspects, "opinions": list(opinions), "pairs": indexes}
        inputs = {name: np.array(rows or [(0, 0)], np.int64) for name, rows in lists.items()}
        features = self.facts.pairs(pairs or [(None, (0, 0))])
        outputs: list[Floats] = pairer.run(
            None, {"states": self.states, "features": features, **inputs}
        )
        return outputs


def findings(
    window: Window, pairer: Any, inside: Floats, terms: Floats, senses: Senses
) -> Iterator[Link]:
    """Each opinion with its likeliest aspect or none, and each aspect term alone.

    An event's bounds are uncertain, so no one span of it is likely. Its confidence therefore draws
    on ``inside``, each word's chance of lying in an aspect and in an opinion. ``terms`` are the
    chances of spans that name a part or feature, whether or not anything is said of it.
    """
    named = with_given(best_spans(terms), window.graph, window.words)
    aspects, opinions = (_likely(window.chances, inside, role) for role in (ASPECT, OPINION))
    if not named and not opinions:
        return
    pairs = [(a, o) for o in opinions for a in (None, *aspects) if not overlap(a, o)]
    # A term that is paired with itself gets the topic of its own words.
    scored = window.scored(pairer, [*named, *aspects], [*pairs, *zip(named, named, strict=True)])
    links, polarities, described = scored
    options: dict[Extent, list[tuple[float, int, Extent | None]]] = {o: [] for o in opinions}
    for row, linked in enumerate(sigmoid(links[: len(pairs), 0]).tolist()):
        aspect, opinion = pairs[row]
        weight = aspects[aspect] ** _ASPECT_POWER if aspect else _NO_ASPECT
        options[opinion].append((linked * weight, row, aspect))
    for opinion, chance in opinions.items():
        best, *rest = sorted(options[opinion], reverse=True)
        said = window.span(opinion)
        sure = chance * min(sum(o[0] for o in options[opinion]), 1) ** _LINK_POWER
        for share, row, aspect in (
            best,
            *(o for o in rest if best[2] and o[2] and o[0] > _SECOND_ASPECT),
        ):
            confidence = sure if row == best[1] else sure * share
            link = scored_link(window.span(aspect), said, confidence, links[row, 1:])
            yield senses.describe(link, described[row])
    for at, (aspect, chance) in enumerate(named.items()):
        link = scored_link(window.span(aspect), None, chance, polarities[at])
        yield replace(link, topic=senses.describe(link, described[len(pairs) + at]).topic)


def _likely(chances: Floats, inside: Floats, role: int) -> dict[Extent, float]:
    spans, words = chances[..., role], inside[:, role].tolist()
    likely = {}
    for first, last in best_spans(spans, 0.02):
        start = max(first - spans.shape[1] + 1, 0)
        reaching = np.arange(start, last + 1)[:, None] + np.arange(spans.shape[1]) >= first
        pooled = min(float((spans[start : last + 1] * reaching).sum()), 1)
        chance = _POOLED * pooled + (1 - _POOLED) * max(words[first : last + 1])
        if chance >= 0.08:
            likely[first, last] = chance
    return likely


def every_pair(window: Window, pairer: Any) -> Iterator[Link]:
    """All likely pairs and aspects, for a model that scores nothing but whole spans."""
    aspects = with_given(best_spans(window.chances[..., ASPECT]), window.graph, window.words)
    opinions = best_spans(window.chances[..., OPINION])
    if not aspects and not opinions:
        return
    pairs = [(aspect, opinion) for aspect in (None, *aspects) for opinion in opinions]
    links, polarities = window.scored(pairer, list(aspects), pairs)
    linked = sigmoid(links[:, 0]).tolist()
    for (aspect, opinion), chance, logits in zip(pairs, linked, links[:, 1:], strict=False):
        chance *= opinions[opinion] * (aspects[aspect] if aspect else 1)
        if chance >= _LEAST_CONFIDENCE and not overlap(aspect, opinion):
            yield scored_link(window.span(aspect), window.span(opinion), chance, logits)
    for (aspect, chance), logits in zip(aspects.items(), polarities, strict=False):
        yield scored_link(window.span(aspect), None, chance, logits)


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
