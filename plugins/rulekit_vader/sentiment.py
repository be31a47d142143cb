"""The sentiment of the whole review, which follows its findings."""

import json
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from rulekit import Context, Stage
from rulekit.api.layers import COMPARISONS, OPINIONS, SENTIMENT
from rulekit.api.opinions import polarity_of, rival_words, score_of, valence_of
from rulekit.api.rules import View
from rulekit.graph import Evidence, Graph, Label, Link
from rulekit_vader.words import picture_valence

WEIGHTS = Path(__file__).with_name("sentiment.json")
_NEUTRAL_WITHIN = 0.02


class SentimentStage(Stage):
    """Sums the valences of findings and emoji, with weights that were fitted to reviews' stars."""

    name = "sentiment"
    needs = frozenset({OPINIONS})
    uses = frozenset({COMPARISONS})
    provides = frozenset({SENTIMENT})

    def __init__(self, context: Context) -> None:
        self._context = context

    def load(self, layers: Collection[str]) -> None:
        self._weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
        # A mention says nothing, unless the run's scorer finds aspects and no opinion words.
        scorer = self._context.model("triplets", "aspects")
        if scorer and scorer.kind == "aspects":
            self._weights |= {"positive mention": 1, "negative mention": 1}

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            parts = valences(View(graph, self._context.lexicons))
            total = math.fsum(self._weights.get(name, 0) * value for name, value in parts.items())
            score = round(score_of(total), 3)
            label = polarity_of(score if abs(score) >= _NEUTRAL_WITHIN else 0)
            graph.labels[SENTIMENT] = Label(label, score, Evidence("lexicon", "vader"))


def valences(view: View) -> dict[str, float]:
    """The signed strength of what a review says of its own product, summed for each sort."""
    graph, rivals = view.graph, rival_words(view)
    parts: dict[str, float] = defaultdict(float)
    # Several aspects may share an opinion, which is still said once.
    for link in {link.opinion or link.aspect: link for link in graph.links[OPINIONS]}.values():
        if link.aspect and link.aspect.head in rivals:  # it beats the product, or loses to it
            link = Link(link.aspect, link.opinion, (), polarity_of(-link.score), -link.score)
        if not link.other:
            parts[_sort(link)] += valence_of(link.score) * link.confidence
    emoji = view.lexicons.get("emoji")
    for form in sorted({form for form in graph.form if not form[:1].isalnum()}):
        parts["emoji"] += picture_valence(form, emoji)
    return parts


def _sort(link: Link) -> str:
    kind = "verdict" if link.opinion and link.topic == "overall" else link.kind or "judgement"
    return f"{link.polarity} {kind}"
