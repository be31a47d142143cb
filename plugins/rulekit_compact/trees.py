"""From arc scores to sentences and trees. A score on the diagonal is that of being the root."""

import numpy as np
from numpy.typing import NDArray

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
    count, ends = len(heads), _ends(heads)
    if heads[ends[0]] == ends[0] and (ends == ends[0]).all():
        return heads
    scores = np.full((count + 1, count + 1), -np.inf)
    scores[1:, 1:] = arcs
    scores[1:, 0] = arcs.diagonal()
    np.fill_diagonal(scores, -np.inf)
    chosen = _arborescence(scores)
    if np.count_nonzero(chosen[1:] == 0) > 1:
        # Every tree has a root, so a fine on each keeps the order of trees and rules out a second.
        scores[1:, 0] -= 1e4
        chosen = _arborescence(scores)
    return np.where(chosen[1:] == 0, np.arange(count), chosen[1:] - 1)


def _ends(heads: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where following the heads leads from each word: to a root, or into a cycle."""
    for _ in range(len(heads).bit_length()):
        heads = heads[heads]
    return heads


def _arborescence(scores: NDArray[np.float64]) -> NDArray[np.intp]:
    """The best heads under node 0, by Chu, Liu and Edmonds. networkx's is far too slow here."""
    scores, undo = scores.copy(), []
    heads: NDArray[np.intp] = scores.argmax(1)
    while keeper := int(_ends(heads).max()):
        # One node of a cycle comes to stand for it. The others lose their arcs, and hang from 0.
        members = [keeper]
        while (head := int(heads[members[-1]])) != keeper:
            members.append(head)
        cycle = np.array(members)
        entering = scores[cycle] - scores[cycle, heads[cycle], None]
        leaving = scores[:, cycle]
        undo.append((cycle, heads[cycle], entering.argmax(0), leaving.argmax(1)))
        scores[cycle] = scores[:, cycle] = -np.inf
        scores[keeper], scores[:, keeper] = entering.max(0), leaving.max(1)
        scores[keeper, cycle] = scores[cycle, keeper] = -np.inf
        heads = scores.argmax(1)
    for cycle, inner, entered, left in reversed(undo):
        outer, below = heads[cycle[0]], heads == cycle[0]
        heads[below] = cycle[left[below]]
        heads[cycle] = inner
        heads[cycle[entered[outer]]] = outer
    return heads
