"""Which word translates which, by fast_align as Thot implements it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from thot.alignment import FastAlignModel, SymmetrizationHeuristic, SymmetrizedAligner

Sentences = Sequence[Sequence[str]]
Links = list[tuple[int, int]]
_PASSES = 5


def _trained(sources: Sentences, targets: Sentences) -> FastAlignModel:
    model = FastAlignModel()
    for source, target in zip(sources, targets, strict=True):
        model.add_sentence_pair(source, target)
    model.start_training()
    for _ in range(_PASSES):
        model.train()
    model.end_training()
    return model


def align(own: Sentences, foreign: Sentences) -> list[Links]:
    """For each pair of sentences, the links on which both directions agree."""
    ahead, back = _trained(own, foreign), _trained(foreign, own)
    aligner = SymmetrizedAligner(ahead, back)
    aligner.heuristic = SymmetrizationHeuristic.INTERSECTION
    found = aligner.get_best_alignments(own, foreign)
    return [[(at, to) for at, to in np.argwhere(matrix.to_numpy()).tolist()] for _, matrix in found]


def translations(
    own: Sentences, foreign: Sentences, links: Sequence[Links]
) -> list[tuple[str, str]]:
    """Each word with the one that it is aligned to most often."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for left, right, pairs in zip(own, foreign, links, strict=True):
        for at, to in pairs:
            counts[left[at]][right[to]] += 1
    return [(word, seen.most_common(1)[0][0]) for word, seen in counts.items()]
