"""A second opinion on topics, from what the words mean out of context.

The encoder is tuned for grammar, and forgets part of what words are about. A small network
over plain word vectors makes other mistakes, so the two together name the topic better than either.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rulekit.api.models import Floats, Model, WordTable, word_key
from rulekit_bilstm.features import Pair

VIEWS = 4
_NAME = "gist"
_NEARBY = 5
"""The distance in words over which a neighbour's weight falls to about a third."""


def views(vectors: Floats, pairs: Sequence[Pair]) -> Floats:
    """For each pair, a vector of its opinion, its aspect, the words nearby and the passage."""
    words = np.arange(len(vectors), dtype=np.float32)
    ends = np.array([(*opinion, *(aspect or (1, 0))) for aspect, opinion in pairs], np.float32)
    first, last, aspect_first, aspect_last = ends.T[..., None]
    weights = np.ones((len(pairs), VIEWS, len(words)), np.float32)
    weights[:, 0] = (first <= words) & (words <= last)
    weights[:, 1] = (aspect_first <= words) & (words <= aspect_last)
    weights[:, 2] = np.exp(-abs(words - (first + last) / 2) / _NEARBY)
    weights /= np.sqrt((weights * weights).sum(-1, keepdims=True) + 1e-6)
    pooled: Floats = weights @ vectors
    return pooled


@dataclass(frozen=True)
class Gist:
    """``layers`` has the weights and biases of a hidden layer and of the ``topics``."""

    table: WordTable
    layers: dict[str, Floats]
    topics: list[str]

    @classmethod
    def of(cls, model: Model) -> Gist | None:
        if not (model.folder / f"{_NAME}.json").exists():
            return None
        table = WordTable.load(model, f"{_NAME}.words")
        return cls(table, model.read_arrays(_NAME), model.read_json(f"{_NAME}.json"))

    def save(self, model: Model) -> None:
        self.table.save(model, f"{_NAME}.words")
        model.write_arrays(_NAME, self.layers)
        model.write_json(f"{_NAME}.json", self.topics)

    def logits(self, words: Sequence[str], pairs: Sequence[Pair], topics: list[str]) -> Floats:
        """What to add to the logits of ``topics``: 0 for the likeliest, and for any that is new."""
        added = np.zeros((len(pairs), len(topics)), np.float32)
        if pairs:
            read = views(self.table.lookup(map(word_key, words)), pairs).reshape(len(pairs), -1)
            hidden = np.maximum(
                read @ self.layers["hidden.weight"].T + self.layers["hidden.bias"], 0
            )
            own = hidden @ self.layers["topics.weight"].T + self.layers["topics.bias"]
            known = [at for at, topic in enumerate(topics) if topic in self.topics]
            rows = [self.topics.index(topics[at]) for at in known]
            added[:, known] = (own - own.max(1, keepdims=True))[:, rows]
        return added
