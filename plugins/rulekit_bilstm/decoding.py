"""From span scores to spans."""

import numpy as np
from numpy.typing import NDArray

from rulekit_bilstm.features import Extent

LONGEST_SPAN = 8
ASPECT, OPINION = 0, 1
FINDINGS, TERMS, PHRASES = range(CONVENTIONS := 3)
"""The ways of labelling: rulekit's own, SemEval's aspect terms and opinion words, and DMASTE's."""
_LEAST_CHANCE = 0.08


def sigmoid(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    return (np.tanh(logits / 2) / 2 + 0.5).astype(np.float32, copy=False)


def best_spans(chances: NDArray[np.float32], least: float = _LEAST_CHANCE) -> dict[Extent, float]:
    """The likeliest spans that do not overlap, given chances by (first word, length - 1)."""
    firsts, extras = (chances > least).nonzero()
    ranked = zip(chances[firsts, extras].tolist(), firsts.tolist(), extras.tolist(), strict=True)
    free = (1 << len(chances)) - 1  # a bit for each word
    spans = {}
    for chance, first, extra in sorted(ranked, reverse=True):
        words = ((2 << extra) - 1) << first
        if free & words == words:
            free -= words
            spans[first, first + extra] = chance
    return dict(sorted(spans.items()))


def overlap(one: Extent | None, other: Extent | None) -> bool:
    """Whether two spans share a word, or both are missing."""
    if one is None or other is None:
        return one is other
    return one[0] <= other[1] and other[0] <= one[1]
