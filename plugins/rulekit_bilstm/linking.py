"""From the scores of one window's spans to the links that the scorers propose."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulekit.api.layers import GIVEN
from rulekit.api.models import Floats, softmax
from rulekit.graph import POLARITIES, Evidence, Graph, Link, Polarity, Span
from rulekit_bilstm.decoding import ASPECT, OPINION, best_spans, overlap, sigmoid
from rulekit_bilstm.features import Extent, Facts, Pair
from rulekit_bilstm.gist import Gist
from rulekit_bilstm.senses import FIRST_TOPIC, Senses

EVIDENCE = Evidence("model", "bilstm")
_LEAST_CONFIDENCE = 0.04
_LEAST_SPAN, _LEAST_WORD = 0.02, 0.1
_ASPECT_POWER, _NO_ASPECT = 0.3, 0.8
"""A pair's score is weighed by this power of its aspect's chance, or by this for having none."""
_SECOND_ASPECT = 0.4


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
        inputs = {name: _matrix(rows or [(0, 0)]) for name, rows in lists.items()}
        features = self.facts.pairs(pairs or [(None, (0, 0))])
        outputs: list[Floats] = pairer.run(
            None, {"states": self.states, "features": features, **inputs}
        )
        return outputs


def _matrix(rows: list[tuple[int, int]]) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 2)


def findings(
    window: Window, pairer: Any, inside: Floats, terms: Floats, senses: Senses, gist: Gist | None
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
    apart = {o: [None, *[a for a in aspects if not overlap(a, o)]] for o in opinions}
    pairs = [(aspect, opinion) for opinion, options in apart.items() for aspect in options]
    # A term that is paired with itself gets the topic of its own words.
    asked = [*pairs, *zip(named, named, strict=True)]
    links, polarities, described = window.scored(pairer, [*named, *aspects], asked)
    chosen = dict(_chosen(apart, sigmoid(links[:, 0]).tolist(), aspects, opinions))
    rows = [*chosen, *range(len(pairs), len(asked))]
    described = described[rows]
    if gist:
        words = window.graph.form[window.words.start : window.words.stop]
        described[:, FIRST_TOPIC:] += gist.logits(words, [asked[r] for r in rows], senses.topics)
    confidences = [*chosen.values(), *named.values()]
    signs = polarities_of(np.concatenate([links[[*chosen], 1:], polarities[: len(named)]]))
    for row, confidence, sign, sense in zip(
        rows, confidences, signs, senses.read(described), strict=True
    ):
        (aspect, opinion), said = asked[row], row < len(pairs)
        kind, topic, other = sense if said else (None, sense[1], False)
        spans = window.span(aspect), window.span(opinion if said else None)
        yield Link(
            *spans, (EVIDENCE,), *sign, confidence=confidence, kind=kind, topic=topic, other=other
        )


def _chosen(
    apart: dict[Extent, list[Extent | None]],
    linked: list[float],
    aspects: dict[Extent, float],
    opinions: dict[Extent, float],
) -> Iterator[tuple[int, float]]:
    """The index and confidence of each opinion's best pair, and of other pairs that are likely."""
    weights = {None: _NO_ASPECT} | {a: chance**_ASPECT_POWER for a, chance in aspects.items()}
    alone = 0  # the row of the opinion with no aspect, which is its first
    for opinion, options in apart.items():
        shares = [(linked[row] * weights[a], row) for row, a in enumerate(options, alone)]
        (_, best), *rest = sorted(shares, reverse=True)
        yield best, opinions[opinion]
        for share, row in rest:
            if share <= _SECOND_ASPECT:
                break
            if alone not in (best, row):
                yield row, opinions[opinion] * share
        alone += len(options)


def _likely(chances: Floats, inside: Floats, role: int) -> dict[Extent, float]:
    words = inside[:, role].tolist()
    spans = best_spans(chances[..., role], _LEAST_SPAN)
    likely = {(first, last): max(words[first : last + 1]) for first, last in spans}
    return {span: chance for span, chance in likely.items() if chance >= _LEAST_WORD}


def every_pair(window: Window, pairer: Any) -> Iterator[Link]:
    """All likely pairs and aspects, for a model that scores nothing but whole spans."""
    aspects = with_given(best_spans(window.chances[..., ASPECT]), window.graph, window.words)
    opinions = best_spans(window.chances[..., OPINION])
    if not aspects and not opinions:
        return
    pairs = [(aspect, opinion) for aspect in (None, *aspects) for opinion in opinions]
    links, polarities = window.scored(pairer, list(aspects), pairs)
    linked = sigmoid(links[:, 0]).tolist()
    signs = polarities_of(links[:, 1:])
    for (aspect, opinion), chance, sign in zip(pairs, linked, signs, strict=False):
        chance *= opinions[opinion] * (aspects[aspect] if aspect else 1)
        if chance >= _LEAST_CONFIDENCE and not overlap(aspect, opinion):
            spans = window.span(aspect), window.span(opinion)
            yield Link(*spans, (EVIDENCE,), *sign, confidence=chance)
    for (aspect, chance), sign in zip(aspects.items(), polarities_of(polarities), strict=False):
        yield Link(window.span(aspect), None, (EVIDENCE,), *sign, confidence=chance)


def with_given(aspects: dict[Extent, float], graph: Graph, window: range) -> dict[Extent, float]:
    """A window's aspects, with those that the caller names in place of any that they touch."""
    given = [
        (span.start - window.start, min(span.stop, window.stop) - window.start - 1)
        for span in graph.spans.get(GIVEN, ())
        if span.start in window
    ]
    touched = {a for g in given for a in aspects if overlap(a, g)}
    return {a: p for a, p in aspects.items() if a not in touched} | dict.fromkeys(given, 1.0)


def polarities_of(logits: Floats) -> list[tuple[Polarity, float]]:
    """For each row, the polarity of the highest logit, and a score from -1 to 1."""
    chances = softmax(logits)
    scores = (chances[:, 0] - chances[:, 1]).tolist()
    return [(POLARITIES[at], s) for at, s in zip(chances.argmax(1).tolist(), scores, strict=True)]
