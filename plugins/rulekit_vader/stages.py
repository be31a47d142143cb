"""The stages: a reading for every candidate, and the sentiment of the whole review."""

import math
from collections.abc import Collection, Sequence
from fnmatch import filter as matching

from vaderSentiment.vaderSentiment import normalize

from rulekit import Context, Stage
from rulekit.engine.view import View
from rulekit.graph import Evidence, Graph, Label, Link
from rulekit.opinions.agreement import rival_words
from rulekit.opinions.layers import CANDIDATES, OPINIONS, READINGS, RULE_CANDIDATES, SENTIMENT
from rulekit_vader.valence import Reader, polarity_of
from rulekit_vader.words import picture_valence

_ALPHA = 15
"""The constant in VADER's ``normalize``."""
_NEUTRAL_WITHIN = 0.05
_LOOSE_WORD = 0.5


class PolarityStage(Stage):
    name = "polarity"
    provides = frozenset({READINGS})

    def __init__(self, context: Context) -> None:
        self._context = context
        self.uses = {RULE_CANDIDATES if context.rules_speak_alone else CANDIDATES}

    def load(self, layers: Collection[str]) -> None:
        self._layers = sorted(layer for use in self.uses for layer in matching(layers, use))

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            reader = Reader(View(graph, self._context.lexicons))
            candidates = [
                (link, link.polarity if layer == RULE_CANDIDATES else None)
                for layer in self._layers
                for link in graph.links[layer]
            ]
            # Where several name the same words, a user's rule speaks, then one with a polarity.
            candidates.sort(
                key=lambda item: (item[0].binding and bool(item[1]), item[0].binding, bool(item[1]))
            )
            distinct = {link.heads(): (link, stated) for link, stated in candidates}
            graph.links[READINGS] = [
                reader.read(link, stated)
                for link, stated in distinct.values()
                if link.opinion or stated
            ]


class SentimentStage(Stage):
    """Sums valences as VADER does: the opinions, other opinion words at half weight, and emoji."""

    name = "sentiment"
    needs = frozenset({OPINIONS})
    provides = frozenset({SENTIMENT})

    def __init__(self, context: Context) -> None:
        self._context = context

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            view = View(graph, self._context.lexicons)
            reader = Reader(view)
            said, rivals = {}, rival_words(view)
            for link in graph.links[OPINIONS]:  # to praise a rival is to blame the product
                turn = -1 if link.aspect and link.aspect.head in rivals else 1
                said[link.opinion or link.aspect] = turn * link.score
            used = {word for span in said if span for word in range(span.start, span.stop)}
            total = sum(map(_valence, said.values()))
            for word, found in view.terms["opinions"].items():
                if word not in used:
                    total += _LOOSE_WORD * _valence(reader.read(Link(None, found.span, ())).score)
            total += math.fsum(picture_valence(f) for f in set(graph.form) if not f[:1].isalnum())
            score = round(normalize(total), 3)
            label = polarity_of(score if abs(score) >= _NEUTRAL_WITHIN else 0)
            graph.labels[SENTIMENT] = Label(label, score, Evidence("lexicon", "vader"))


def _valence(score: float) -> float:
    """The inverse of ``normalize``."""
    return score * math.sqrt(_ALPHA / max(1 - score * score, 0.05))
