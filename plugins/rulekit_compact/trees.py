"""From arc scores to sentences and trees. A score on the diagonal is that of being the root."""

import numpy as np
from numpy.typing import NDArray
from ufal.chu_liu_edmonds import chu_liu_edmonds

_ARC_WEIGHT = 1.0


def sentence_starts(scores: NDArray[np.float32], arcs: NDArray[np.float32]) -> list[int]:
    """The words that open a sentence: the tagger says so, and few likely arcs cross there."""
    starts = [0]
    for word in np.flatnonzero(scores[1:] > -4).tolist():
        word += 1
        left, right = arcs[:word], arcs[word:]
        loss = (left.max(1) - left[:, :word].max(1)).sum()
        loss += (right.max(1) - right[:, word:].max(1)).sum()
        if scores[word] + _BIAS > _ARC_WEIGHT * loss:
            starts.append(word)
    return starts


_BIAS = 0.5


def best_tree(arcs: NDArray[np.float32]) -> NDArray[np.intp]:
    """Each word's head in the best tree with one root. The root is its own head."""
    heads: NDArray[np.intp] = arcs.argmax(1)
    count = len(heads)
    ancestors = heads
    for _ in range(count.bit_length()):
        ancestors = ancestors[ancestors]
    top = ancestors[0]
    if heads[top] == top and (ancestors == top).all():
        return heads
    scores = np.full((count + 1, count + 1), np.nan)
    scores[1:, 1:] = arcs
    # Every tree has a root, so a fine on each keeps the order of trees and rules out a second.
    scores[1:, 0] = arcs.diagonal() - 1e4
    np.fill_diagonal(scores, np.nan)
    chosen = np.array(chu_liu_edmonds(scores)[0][1:]) - 1
    return np.where(chosen < 0, np.arange(count), chosen)
