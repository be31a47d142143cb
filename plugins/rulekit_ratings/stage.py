"""The stage that rates a review's aspects."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from rulekit import Stage
from rulekit.api.layers import OPINIONS, SYNTAX, WORDS, vector_layer
from rulekit.api.models import Bag, Model, WordTable
from rulekit.graph import Field, Graph, Rating, Ratings
from rulekit_ratings.sentences import Sentences, evidence, grams, sentence_rows, sentences_of

ASPECTS, TABLE, NETWORK, RIDGE = "aspects.json", "words", "rater.onnx", "ridge"
_RIDGE_SHARE = 0.4
RATINGS = "ratings"
_ASPECT = {
    "type": "object",
    "required": ["rating", "weight"],
    "properties": {
        "rating": {"type": ["number", "null"], "description": "Null if not mentioned."},
        "weight": {"type": "number", "minimum": 0, "maximum": 1},
    },
}
_SCHEMA = {
    "required": ["overall", "aspects"],
    "properties": {
        "overall": {"type": "number"},
        "aspects": {"type": "object", "additionalProperties": _ASPECT},
        "guessed": {
            "type": "object",
            "additionalProperties": {"type": "number"},
            "description": "The likely stars of the aspects that are not mentioned.",
        },
    },
}


class RatingStage(Stage):
    name = "ratings"
    learned = True
    provides = frozenset({RATINGS})
    fields = (Field(RATINGS, dict, "review", "The stars that the text implies.", _SCHEMA),)

    def __init__(self, model: Model) -> None:
        self._model = model
        self._layer = vector_layer(model) if model.encoder else None
        self.needs = {WORDS if model.splitter else SYNTAX, OPINIONS, *filter(None, [self._layer])}

    def load(self, layers: Collection[str]) -> None:
        stored = self._model.read_json(ASPECTS)
        self._names, self._terms, self._scale = stored["names"], stored["terms"], stored["scale"]
        self._topics = stored.get("topics")
        self._table = WordTable.load(self._model, TABLE)
        self._bag, self._ridge = Bag.load(self._model), self._model.read_arrays(RIDGE)
        self._network = self._model.session(NETWORK)

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in filter(len, graphs):
            graph.values[RATINGS] = self.rate(sentences_of(graph, self._layer))

    def rate(self, review: Sentences) -> dict[str, Any]:
        """The value of the field."""
        mentioned, votes = evidence(review, self._terms, self._topics, len(self._names))
        inputs = {"rows": sentence_rows(review, self._table)[None], "mentions": mentioned[None]}
        inputs["votes"] = votes[None]
        shares, weights, _ = (output[0] for output in self._network.run(None, inputs))
        # A second guess of the overall rating, from n-grams, moves all aspects alike.
        rows, values = self._bag.weigh(grams(review))
        guess = (values @ self._ridge["weights"][rows] + self._ridge["bias"][0]).clip(0, 1)
        shares = (shares + _RIDGE_SHARE * (guess - shares @ weights)).clip(0, 1)
        lowest, highest = self._scale
        stars = lowest + (highest - lowest) * shares
        rounded = [round(weight, 3) for weight in weights.tolist()]
        rounded[weights.argmax()] = round(1 - sum(rounded) + rounded[weights.argmax()], 3)
        aspects = {
            name: Rating(round(rating, 2), weight) if said.any() else Rating(None, 0.0)
            for name, rating, weight, said in zip(
                self._names, stars.tolist(), rounded, mentioned, strict=True
            )
        }
        value = asdict(Ratings(round(float(stars @ weights), 2), aspects))
        if self._topics is not None:  # a model without topics was never taught to guess
            pairs = zip(self._names[:-1], stars.tolist(), strict=False)
            value["guessed"] = {n: round(x, 2) for n, x in pairs if aspects[n].rating is None}
        return value
