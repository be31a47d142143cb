"""From the scores of one window's spans to the links that the scorers propose."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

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
_MAKERS = (EVIDENCE,)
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
        return extent and self.graph.span(start + extent[0], start + extent[1] + 1, _MAKERS)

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


class Tagged(NamedTuple):
    """A window, with each word's chance of lying ``inside`` an aspect and an opinion.

    ``terms`` are the chances of spans that name a part or feature, whether or not anything is said
    of it.
    """

    window: Window
    inside: Floats
    terms: Floats


def findings(
    tagged: list[Tagged], pairer: Any, senses: Senses, gist: Gist | None
) -> list[Iterator[Link]]:
    """For each window, each opinion with its likeliest aspect or none, and each term alone."""
    pairings = [_Pairing(*each) for each in tagged]
    busy = [pairing for pairing in pairings if pairing.asked]
    outputs = [pairing.score(pairer) for pairing in busy]
    for pairing, scores in zip(busy, outputs, strict=True):
        pairing.choose(*scores)
    if gist:
        for pairing in busy:
            pairing.add_gist(gist, senses.topics)
    return [pairing.links(senses) for pairing in pairings]


class _Pairing:
    """One window on its way from spans to links. The methods are its steps, in order.

    An event's bounds are uncertain, so no one span of it is likely. Its confidence therefore draws
    on the chances of its words.
    """

    def __init__(self, window: Window, inside: Floats, terms: Floats) -> None:
        self._window = window
        self._named = with_given(best_spans(terms), window.graph, window.words)
        self._aspects = _likely(window.chances, inside, ASPECT)
        self._opinions = _likely(window.chances, inside, OPINION)
        self._apart = {
            opinion: [None, *[aspect for aspect in self._aspects if not overlap(aspect, opinion)]]
            for opinion in self._opinions
        }
        pairs = [(aspect, o) for o, options in self._apart.items() for aspect in options]
        # A term that is paired with itself gets the topic of its own words.
        self.asked: list[Pair] = [*pairs, *zip(self._named, self._named, strict=True)]

    def score(self, pairer: Any) -> list[Floats]:
        return self._window.scored(pairer, [*self._named, *self._aspects], self.asked)

    def choose(self, links: Floats, polarities: Floats, described: Floats) -> None:
        """Keep the best of the pairs that were asked about, and then the terms."""
        linked = sigmoid(links[:, 0]).tolist()
        chosen = dict(_chosen(self._apart, linked, self._aspects, self._opinions))
        rows = [*chosen, *range(len(self.asked) - len(self._named), len(self.asked))]
        self._kept, self._described = [self.asked[row] for row in rows], described[rows]
        self._confidences = [*chosen.values(), *self._named.values()]
        logits = np.concatenate([links[[*chosen], 1:], polarities[: len(self._named)]])
        self._signs = polarities_of(logits)

    def add_gist(self, gist: Gist, topics: list[str]) -> None:
        words = self._window.graph.form[self._window.words.start : self._window.words.stop]
        self._described[:, FIRST_TOPIC:] += gist.logits(words, self._kept, topics)

    def links(self, senses: Senses) -> Iterator[Link]:
        if not self.asked:
            return
        span = self._window.span
        for (aspect, opinion), confidence, sign, sense in zip(
            self._kept, self._confidences, self._signs, senses.read(self._described), strict=True
        ):
            said = aspect != opinion
            kind, topic, other = sense if said else (None, sense[1], False)
            spans = span(aspect), span(opinion) if said else None
            yield Link(
                *spans, _MAKERS, *sign, confidence=confidence, kind=kind, topic=topic, other=other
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
            yield Link(*spans, _MAKERS, *sign, confidence=chance)
    for (aspect, chance), sign in zip(aspects.items(), polarities_of(polarities), strict=False):
        yield Link(window.span(aspect), None, _MAKERS, *sign, confidence=chance)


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
