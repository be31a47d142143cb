"""The stage that labels a whole review."""

from collections.abc import Collection, Sequence

from rulekit import Stage
from rulekit.api.layers import CLASSIFIED
from rulekit.api.models import Bag, Model
from rulekit.graph import Evidence, Graph, Label
from rulekit_sentiment.vote import FILE, Vote
from rulekit_sentiment.voters import LOADERS, Text

_SIGNS = {"positive": 1, "pos": 1, "negative": -1, "neg": -1}


class VotingStage(Stage):
    """Its score is the chance of a label named positive, less that of one named negative."""

    name = "voting"
    learned = True
    provides = frozenset({CLASSIFIED})

    def __init__(self, model: Model) -> None:
        self._model = model

    def load(self, layers: Collection[str]) -> None:
        self._vote, self._bag = Vote(**self._model.read_json(FILE)), Bag.load(self._model)
        self._voters = {name: LOADERS[name](self._model, name) for name in self._vote.members}

    def run(self, graphs: Sequence[Graph]) -> None:
        labels = self._vote.labels
        signs = [_SIGNS.get(label.casefold(), 0) for label in labels]
        for graph in filter(len, graphs):
            text = Text(graph.text, self._bag)
            winner, chances = self._vote.decide({n: vote(text) for n, vote in self._voters.items()})
            score, confidence = round(float(chances @ signs), 3), round(float(chances[winner]), 3)
            evidence = Evidence("model", "sentiment")
            graph.labels[CLASSIFIED] = Label(labels[winner], score, evidence, confidence)
