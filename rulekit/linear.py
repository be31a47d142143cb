"""Linear classifiers over named features and vectors, stored as data."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rulekit.models import Model

Floats = NDArray[np.float32]


def softmax(logits: Floats) -> Floats:
    """Chances along the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Linear:
    """``named`` has a row for each feature in ``rows``, and ``dense`` one for each dimension."""

    labels: list[str]
    rows: dict[str, int]
    named: Floats
    dense: Floats
    bias: Floats

    def logits(self, features: Iterable[str] = (), vector: Floats | None = None) -> Floats:
        """One for each label. A matrix of vectors gives a row for each."""
        rows = self.rows
        total = self.bias + self.named[sorted({rows[f] for f in features if f in rows})].sum(0)
        return total if vector is None else total + vector @ self.dense  # type: ignore[no-any-return]

    def chances(
        self, features: Iterable[str] = (), vector: Floats | None = None
    ) -> dict[str, float]:
        return dict(zip(self.labels, softmax(self.logits(features, vector)).tolist(), strict=True))

    def save(self, model: Model, name: str) -> None:
        model.write_json(f"{name}.json", {"labels": self.labels, "features": list(self.rows)})
        model.write_arrays(name, {"named": self.named, "dense": self.dense, "bias": self.bias})

    @classmethod
    def load(cls, model: Model, name: str) -> Linear:
        names, arrays = model.read_json(f"{name}.json"), model.read_arrays(name)
        rows = {feature: row for row, feature in enumerate(names["features"])}
        return cls(names["labels"], rows, arrays["named"], arrays["dense"], arrays["bias"])


@dataclass(frozen=True)
class Bag:
    """Weighs the features that a text has by their rarity, to a length of 1."""

    rows: dict[str, int]
    rarity: Floats

    def weigh(self, features: Iterable[str]) -> tuple[list[int], Floats]:
        """The rows of the known features, and their weights."""
        rows = sorted({self.rows[feature] for feature in features if feature in self.rows})
        weights = self.rarity[rows]
        return rows, weights / max(float(np.linalg.norm(weights)), 1e-6)

    def save(self, model: Model) -> None:
        model.write_json("grams.json", list(self.rows))
        model.write_arrays("grams", {"rarity": self.rarity})

    @classmethod
    def load(cls, model: Model) -> Bag:
        rows = {gram: row for row, gram in enumerate(model.read_json("grams.json"))}
        return cls(rows, model.read_arrays("grams")["rarity"])
