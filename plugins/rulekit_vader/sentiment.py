"""The sentiment of the whole review."""

import math
from collections.abc import Sequence

from rulekit import Context, Stage
from rulekit.engine.view import View
from rulekit.graph import Evidence, Graph, Label, Link
from rulekit.opinions.agreement import rival_words
from rulekit.opinions.layers import COMPARISONS, OPINIONS, SENTIMENT
from rulekit.opinions.reading.reader import LAYERS, Reader, polarity_of, score_of, valence_of
from rulekit_vader.words import picture_valence

_NEUTRAL_WITHIN = 0.05
_LOOSE_WORD = 0.5


class SentimentStage(Stage):
    """Sums valences as VADER does: the opinions, other opinion words at half weight, and emoji."""

    name = "sentiment"
    needs = frozenset({OPINIONS})
    uses = LAYERS | {COMPARISONS}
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
            total = sum(map(valence_of, said.values()))
            for word, found in view.terms["opinions"].items():
                if word not in used:
                    total += _LOOSE_WORD * valence_of(reader.read(Link(None, found.span, ())).score)
            total += math.fsum(picture_valence(f) for f in set(graph.form) if not f[:1].isalnum())
            score = round(score_of(total), 3)
            label = polarity_of(score if abs(score) >= _NEUTRAL_WITHIN else 0)
            graph.labels[SENTIMENT] = Label(label, score, Evidence("lexicon", "vader"))
