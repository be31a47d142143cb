"""From arc scores to sentences and trees. A score on the diagonal is that of being the root."""

import numpy as np
from numpy.typing import NDArray

_BIAS = 0.5


def sentence_starts(scores: NDArray[np.float32], arcs: NDArray[np.float32]) -> list[int]:
    """The words that open a sentence: the tagger says so, and few likely arcs cross there."""
    cuts = (scores[1:] > -_BIAS).nonzero()[0] + 1
    heads = arcs.argmax(1)
    sides = np.arange(len(arcs)) >= cuts[:, None]
    # A cut costs only those words whose best head lies beyond it.
    cut, word = (sides != sides[:, heads]).nonzero()
    within = np.where(sides[cut] == sides[cut, word, None], arcs[word], -np.inf).max(1)
    loss = np.bincount(cut, arcs[word, heads[word]] - within, len(cuts))
    return [0, *cuts[scores[cuts] + _BIAS > loss].tolist()]


def best_trees(arcs: NDArray[np.float32], bounds: list[tuple[int, int]]) -> NDArray[np.intp]:
    """Each word's head in the best tree of its sentence. The one root is its own head."""
    heads = np.concatenate([arcs[a:b, a:b].argmax(1) + a for a, b in bounds])
    ends = _ends(heads).tolist()
    for a, b in bounds:
        if heads[ends[a]] != ends[a] or len(set(ends[a:b])) > 1:
            heads[a:b] = _best_tree(arcs[a:b, a:b]) + a
    return heads


def _best_tree(arcs: NDArray[np.float32]) -> NDArray[np.intp]:
    count = len(arcs)
    scores = np.full((count + 1, count + 1), -np.inf)
    scores[1:, 1:] = arcs
    np.fill_diagonal(scores, -np.inf)
    # A fine on each root keeps the order of the trees that have one, and in the end rules out a
    # second. A high fine makes a long search, so the first leaves the likeliest root standing.
    least = (arcs.diagonal() - scores[1:].max(1)).max()
    for fine in (0, 2, 1e4):
        scores[1:, 0] = arcs.diagonal() - (least + fine)
        chosen = _arborescence(scores)[1:]
        if np.count_nonzero(chosen == 0) == 1:
            break
    return np.where(chosen == 0, np.arange(count), chosen - 1)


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
