"""A second opinion on topics, from what the words mean out of context.

The encoder is tuned for grammar, and forgets part of what words are about. A small network
over plain word vectors makes other mistakes, so the two together name the topic better than either.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulekit.api.models import Floats, Model, WordTable, word_key
from rulekit_bilstm.features import Pair

VIEWS = 4
_NAME = "gist"
_STRICTNESS, _LEEWAY = 25, 0.1
"""How fast a user's own topic loses its logit, as a finding gets less like those labelled so."""
_NEARBY = 5
"""The distance in words over which a neighbour's weight falls to about a third."""


def views(vectors: Floats, pairs: Sequence[Pair]) -> Floats:
    """For each pair, a vector of its opinion, its aspect, the words nearby and the passage."""
    twice = 2 * len(vectors)
    # By half words, since the middle of an opinion may lie between two.
    falling = np.exp(-abs(np.arange(-twice, twice, dtype=np.float32)) / (2 * _NEARBY))
    weights = np.zeros((len(pairs), VIEWS, len(vectors)), np.float32)
    for row, (aspect, (first, last)) in enumerate(pairs):
        weights[row, 0, first : last + 1] = 1
        if aspect:
            weights[row, 1, aspect[0] : aspect[1] + 1] = 1
        weights[row, 2] = falling[twice - first - last : 2 * twice - first - last : 2]
    weights[:, 3] = 1
    weights /= np.sqrt(np.vecdot(weights, weights) + 1e-6)[..., None]
    pooled: Floats = weights @ vectors
    return pooled


@dataclass(frozen=True)
class Gist:
    """``layers`` has the weights and biases of a hidden layer and of the ``topics``.

    Each of a user's ``own`` topics has a row of ``own.centres``, which its findings lie around, and
    in ``own.least`` how close nearly all of them are.
    """

    table: WordTable
    layers: dict[str, Floats]
    topics: list[str]
    own: tuple[str, ...] = ()

    @classmethod
    def of(cls, model: Model) -> Gist | None:
        if not (model.folder / f"{_NAME}.json").exists():
            return None
        table = WordTable.load(model, f"{_NAME}.words")
        names, layers = model.read_json(f"{_NAME}.json"), model.read_arrays(_NAME)
        count = len(layers["topics.bias"])
        return cls(table, layers, names[:count], tuple(names[count:]))

    def save(self, model: Model) -> None:
        self.table.save(model, f"{_NAME}.words")
        model.write_arrays(_NAME, self.layers)
        model.write_json(f"{_NAME}.json", [*self.topics, *self.own])

    def logits(self, words: Sequence[str], pairs: Sequence[Pair], topics: list[str]) -> Floats:
        """What to add to the logits of ``topics``: 0 for one that fits, and less for the others."""
        if not pairs:
            return np.zeros((0, len(topics)), np.float32)
        read, layers = self._read(words, pairs), self.layers
        # One pair at a time is too small to wake the threads of BLAS, which would slow the encoder.
        hidden = read.reshape(len(pairs), 1, -1) @ layers["hidden.weight"].T + layers["hidden.bias"]
        added = (np.maximum(hidden, 0) @ layers["topics.weight"].T)[:, 0] + layers["topics.bias"]
        added -= added.max(1, keepdims=True)
        if self.own:
            near = _meaning(read) @ layers["own.centres"].T - layers["own.least"]
            added = np.hstack([added, _STRICTNESS * np.minimum(near, 0)])
        if topics == (known := [*self.topics, *self.own]):
            return added
        return added[:, list(map(known.index, topics))]

    def with_topics(self, labelled: Iterable[tuple[Sequence[str], Pair, str]]) -> Gist:
        """Also know the topics that are new in these findings, so that they claim no others."""
        meanings = defaultdict(list)
        for words, pair, topic in labelled:
            if topic not in self.topics:
                meanings[topic].append(_meaning(self._read(words, [pair]))[0])
        stored = (self.layers.get(f"own.{name}", ()) for name in ("centres", "least"))
        own = dict(zip(self.own, zip(*stored, strict=True), strict=True))
        for topic, rows in meanings.items():
            centre = _unit(np.mean(rows, 0))
            own[topic] = centre, np.quantile(np.array(rows) @ centre, 0.1) - _LEEWAY
        if not own:
            return self
        centres, least = (np.array(part, np.float32) for part in zip(*own.values(), strict=True))
        layers = self.layers | {"own.centres": centres, "own.least": least}
        return replace(self, layers=layers, own=tuple(own))

    def _read(self, words: Sequence[str], pairs: Sequence[Pair]) -> Floats:
        return views(self.table.lookup(map(word_key, words)), pairs)


def _meaning(read: Floats) -> Floats:
    """The direction of each pair's opinion and aspect together."""
    return _unit(read[:, :2].sum(1))


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return unit
