"""Word vectors that do not depend on context: one row for each word."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rulekit.graph import fold
from rulekit.linear import Floats
from rulekit.models import Model

_JOINERS = dict.fromkeys(map(ord, "\u200b\u200c\u200d"))


@lru_cache(50_000)
def word_key(word: str) -> str:
    """A word's spelling in a table. Zero-width joiners change only how it is drawn."""
    return fold(word.translate(_JOINERS)).replace(" ", "_")


@dataclass(frozen=True)
class WordTable:
    """Row 0 of ``vectors`` is all zeros, and stands for any word that has no row."""

    rows: dict[str, int]
    vectors: Floats

    @classmethod
    def of(cls, words: Iterable[str], vectors: Floats) -> WordTable:
        rows = {word: row for row, word in enumerate(words, 1)}
        return cls(rows, np.ascontiguousarray(np.pad(vectors, ((1, 0), (0, 0))), np.float32))

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def lookup(self, words: Iterable[str]) -> Floats:
        """A row for each word."""
        return self.vectors[[self.rows.get(word, 0) for word in words]]

    def save(self, model: Model, name: str) -> None:
        model.write_json(f"{name}.json", list(self.rows))
        model.write_arrays(name, {"vectors": self.vectors[1:]})

    @classmethod
    def load(cls, model: Model, name: str) -> WordTable:
        return cls.of(model.read_json(f"{name}.json"), model.read_arrays(name)["vectors"])
