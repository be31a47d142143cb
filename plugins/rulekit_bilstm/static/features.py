"""Each word's row: its vector, or its translation's, and what lexicons and the labels say of it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from rulekit.api.files import read_text
from rulekit.api.lexicons import Lexicons
from rulekit.api.models import Bilingual, WordTable, word_key

_FREQUENT = 5
_SYNONYMS = 3


def semantic_orientation(windows: Iterable[tuple[Sequence[str], int]]) -> dict[str, float]:
    """PMI with praise less PMI with blame, from windows of words with their sign."""
    counts = {1: Counter[str](), -1: Counter[str]()}
    for words, sign in windows:
        if sign:
            counts[sign].update(set(words))
    good, bad = counts.values()
    share = (good.total() + 1) / (good.total() + bad.total() + 2)
    # Counts are smoothed towards no orientation, or a rare word would give its label away.
    return {
        word: math.log(
            (good[word] + 8 * share) / share / (bad[word] + 8 * (1 - share)) * (1 - share)
        )
        for word, count in (good + bad).items()
        if count >= _FREQUENT
    }


def frequent_terms(aspect_words: Iterable[str]) -> dict[str, float]:
    return {word: 1.0 for word, count in Counter(aspect_words).items() if count >= _FREQUENT}


def lexicon_scores(languages: Sequence[Lexicons]) -> list[dict[str, float]]:
    """A column of negators, and two for each source of opinion words: praise and blame."""
    columns: dict[object, dict[str, float]] = defaultdict(dict)
    for lexicons in languages:
        columns["negators"] |= dict.fromkeys(lexicons.get("negators").terms(), 1.0)
        for entry in lexicons.get("opinions"):
            if entry.score and not entry.aspects:
                column = columns[entry.origin, entry.score > 0]
                column.setdefault(word_key(entry.term), abs(entry.score) / 2)
    return list(columns.values())


def read_synsets(file: Path) -> list[list[str]]:
    """The last field of each line, parted by commas. Lines with the same ``ID-pos`` are joined."""
    synsets: dict[object, list[str]] = defaultdict(list)
    for number, line in enumerate(read_text(file).split("\n")):
        if line.strip() and not line.startswith("#"):
            fields = (
                line.strip().split("\t")
                if "\t" in line
                else re.sub(r"^\w( [\d.]+)+ ", "", line).split("\t")
            )
            key = fields[0] if re.fullmatch(r"\d+-\w", fields[0]) else number
            synsets[key] += [word_key(word.strip()) for word in fields[-1].split(",")]
    return list(synsets.values())


class WordRows:
    """Works out the rows of words in either language."""

    def __init__(
        self,
        vectors: Bilingual,
        columns: Sequence[Mapping[str, float]],
        synsets: Iterable[Sequence[str]],
        translate: bool,
    ) -> None:
        self._vectors, self._columns, self._translate = vectors, columns, translate
        own = vectors.tables[vectors.lang]
        self.width: int = own.vectors.shape[1]
        self._centre = own.vectors[1:].mean(0)
        self._synonyms: dict[str, list[str]] = {}
        for synset in synsets:
            # A table's rows are in order of frequency.
            usual = sorted((w for w in synset if w in own), key=own.rows.__getitem__)[:_SYNONYMS]
            self._synonyms |= {word: usual for word in synset if word not in self._synonyms}

    def vocabulary(self) -> list[str]:
        """Every word of the model's language that may have a row."""
        vectors = self._vectors
        borrowed = vectors.tables.get(vectors.other) if self._translate else None
        known = [*vectors.tables[vectors.lang].rows, *vectors.translations, *self._synonyms]
        listed = (word for column in self._columns for word in column)
        return list(dict.fromkeys([*known, *listed, *(borrowed.rows if borrowed else ())]))

    def table(self, words: Iterable[str], lang: str) -> WordTable:
        """A word's feature is its own, or else that of a translation or a synonym."""
        vectors, distinct = self._vectors, list(dict.fromkeys(words))
        rows = np.zeros((len(distinct), self.width + len(self._columns)), np.float32)
        for row, word in zip(rows, distinct, strict=True):
            native = lang == vectors.lang
            synonyms = self._synonyms.get(word, []) if native else []
            sources = (vectors.source(w, lang, self._translate) for w in (word, *synonyms))
            if source := next(filter(None, sources), None):
                vector = vectors.tables[source[0]].lookup([source[1]])[0] - self._centre
                row[: self.width] = vector * (
                    math.sqrt(self.width) / 2 / (np.linalg.norm(vector) + 1e-6)
                )
            related = [word, *(vectors.translations.get(word, [])[:3] if native else ()), *synonyms]
            row[self.width :] = [next((c[w] for w in related if w in c), 0) for c in self._columns]
        filled = np.flatnonzero(rows.any(1))
        return WordTable.of((distinct[row] for row in filled), rows[filled])
