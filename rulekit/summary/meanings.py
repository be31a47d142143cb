"""What a few words mean, as a vector that is quick to make: the sum of one for each word."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from rulekit.encoding.bilingual import KIND as EMBEDDINGS
from rulekit.encoding.table import WordTable
from rulekit.linear import Floats
from rulekit.plugin.parts import Context
from rulekit.summary.terms import Terms

KIND, TABLE, TOPICS = "phrases", "phrases", "topics"
"""A kind of model, and the names of its files."""
_SPARE_ROWS, _SPARE_WIDTH, _SPARE_LENGTH = 8192, 128, 0.8
_STEM = 6
PHRASES_KEPT = 2**16
_VAGUE = 0.15
"""The weight of "terrible" in "terrible sound", which is about the sound."""


class Said(NamedTuple):
    """A finding's words."""

    aspect: str
    opinion: str
    sentence: str


def unit(rows: Floats) -> Floats:
    """Each row at length 1, unless it is all zeros."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6)  # type: ignore[no-any-return]


def keys(lemmas: Sequence[str]) -> list[str]:
    """What a table may have rows for: words, and pairs of them such as ``log_in``."""
    return [*lemmas, *map("_".join, pairwise(lemmas))]


class Meanings:
    """Uses the language's phrase vectors, or else its word vectors.

    A word that has no vector gets a random one by its first letters, and so matches only its kin.
    """

    def __init__(self, context: Context) -> None:
        self.lemmas = Terms(context.settings.lang).lemmas
        self._vague, self.fillers = (
            frozenset(chain.from_iterable(map(self.lemmas, context.lexicons.get(name).terms())))
            for name in ("vague", "fillers")
        )
        self.topics: list[str] = []
        table = WordTable.of([], np.zeros((0, _SPARE_WIDTH), np.float32))
        if model := context.model(KIND):
            table = WordTable.load(model, TABLE)
            self.topics, self._head = model.read_json(f"{TOPICS}.json"), model.read_arrays(TOPICS)
        elif model := context.model(EMBEDDINGS):
            words = WordTable.load(model, f"words.{model.lang}")
            table = WordTable.of(words.rows, unit(words.vectors[1:] - words.vectors.mean(0)))
        self._rows, self._known = table.rows, len(table.vectors)
        shape = _SPARE_ROWS, table.vectors.shape[1]
        spare = np.random.default_rng(1).standard_normal(shape, np.float32)
        self._vectors = np.vstack([table.vectors, _SPARE_LENGTH * unit(spare)], dtype=np.float32)
        self._weighted = self._vectors.copy()
        self._weighted[[self._row(word) for word in self._vague]] *= _VAGUE
        self._row_of = cache(self._row)
        self.particular = lru_cache(PHRASES_KEPT)(self._particular)

    def _row(self, key: str) -> int:
        if key in self._rows or "_" in key:
            return self._rows.get(key, 0)
        return self._known + crc32(key[:_STEM].encode()) % _SPARE_ROWS

    def knows(self, lemma: str) -> bool:
        return lemma in self._rows

    def _particular(self, text: str) -> tuple[str, ...]:
        """The lemmas that say something: none in "really annoying"."""
        return tuple(w for w in self.lemmas(text) if w not in self._vague and w not in self.fillers)

    def _sums(self, texts: Iterable[str], vectors: Floats) -> Floats:
        from scipy.sparse import csr_array

        distinct: dict[str, int] = {}
        places = [distinct.setdefault(text, len(distinct)) for text in texts]
        bags = [list(filter(None, map(self._row_of, keys(self.lemmas(t))))) for t in distinct]
        rows, ends = np.fromiter(chain.from_iterable(bags), int), np.cumsum([0, *map(len, bags)])
        shape = len(bags), len(self._vectors)
        counts = csr_array((np.ones(len(rows), np.float32), rows, ends), shape)
        return (counts @ vectors)[places]  # type: ignore[no-any-return]

    def of_texts(self, texts: Iterable[str]) -> Floats:
        """A vector for each, in which vague words count little."""
        return self._sums(texts, self._weighted)

    def topic_chances(self, findings: Sequence[Said]) -> Floats:
        """For each finding, the chance of each of ``topics``."""
        parts = (unit(self._sums(texts, self._vectors)) for texts in zip(*findings, strict=True))
        scores = np.hstack(list(parts)) @ self._head["weights"] + self._head["bias"]
        chances = np.exp(scores - scores.max(1, keepdims=True))
        return chances / chances.sum(1, keepdims=True)  # type: ignore[no-any-return]
