"""Three ways to one vector space for two languages."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.linalg import svd

from rulekit import RulekitError
from rulekit.api.models import Floats, WordTable
from rulekit.api.word2vec import train_vectors
from rulekit_embeddings.alignment import Links, Sentences

_OWN, _FOREIGN = "<", ">"
_SWAPPED = 0.4


def _marked(mark: str, sentences: Sentences) -> list[list[str]]:
    return [[mark + word for word in sentence] for sentence in sentences]


def _parted(table: WordTable) -> tuple[WordTable, WordTable]:
    def part(mark: str) -> WordTable:
        words = [word for word in table.rows if word.startswith(mark)]
        return WordTable.of((word[1:] for word in words), table.lookup(words))

    return part(_OWN), part(_FOREIGN)


def aligned_skip_gram(
    own: Sentences, foreign: Sentences, links: Sequence[Links], extra: Sentences
) -> tuple[WordTable, WordTable]:
    """E1. A word also predicts its partner's context, by standing in its place in a copy."""
    chance = random.Random(1)
    corpus = _marked(_OWN, extra)
    for left, right, pairs in zip(
        _marked(_OWN, own), _marked(_FOREIGN, foreign), links, strict=True
    ):
        mixed_left, mixed_right = list(left), list(right)
        for at, to in pairs:
            if chance.random() < _SWAPPED:
                mixed_left[at] = right[to]
            if chance.random() < _SWAPPED:
                mixed_right[to] = left[at]
        corpus += [left, right, mixed_left, mixed_right]
    chance.shuffle(corpus)
    return _parted(train_vectors(corpus))


def correlated(
    own: Sentences, foreign: Sentences, dictionary: Mapping[str, Sequence[str]]
) -> tuple[WordTable, WordTable]:
    """E2. Each language is trained alone, then projected by CCA on the dictionary's pairs."""
    tables = train_vectors(own), train_vectors(foreign)
    pairs = [(w, t) for w in tables[0].rows for t in dictionary.get(w, ())[:2] if t in tables[1]]
    if len(pairs) < 10:
        raise RulekitError("E2 needs more words that are in both the dictionary and the text.")
    samples = [
        table.lookup(words) for table, words in zip(tables, zip(*pairs, strict=True), strict=True)
    ]
    means = [sample.mean(0) for sample in samples]
    left, right = (sample - mean for sample, mean in zip(samples, means, strict=True))
    white = _whitening(left), _whitening(right)
    ahead, strengths, back = svd((left @ white[0]).T @ (right @ white[1]) / len(pairs))
    projections = white[0] @ ahead * strengths, white[1] @ back.T * strengths
    first, second = (
        WordTable.of(table.rows, (table.vectors[1:] - mean) @ projection)
        for table, mean, projection in zip(tables, means, projections, strict=True)
    )
    return first, second


def _whitening(centred: Floats) -> Floats:
    spread, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return axes / np.sqrt(spread + 0.01 * spread.mean())  # type: ignore[no-any-return]


def shuffled(own: Sentences, foreign: Sentences, extra: Sentences) -> tuple[WordTable, WordTable]:
    """E3. Each pair is merged into one document, whose words are shuffled."""
    chance = random.Random(1)
    merged = [a + b for a, b in zip(_marked(_OWN, own), _marked(_FOREIGN, foreign), strict=True)]
    corpus = [chance.sample(words, len(words)) for words in merged] + _marked(_OWN, extra)
    chance.shuffle(corpus)
    return _parted(train_vectors(corpus, window=10))
