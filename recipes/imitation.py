"""The task of doing as the teacher did."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from lessons import Lesson
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from rulekit.training.layers import lengths_of
from rulekit.training.loop import Task
from rulekit_bilstm.decoding import LONGEST_SPAN
from rulekit_bilstm.senses import FIRST_TOPIC
from rulekit_bilstm.task import ScorerTask
from rulekit_compact.network import ParserTask

_CONVENTIONS = torch.tensor([1.0, 0.4, 0.1])
"""How much each way of labelling counts."""


class Imitation(Task[Lesson]):
    """Teaches the heads of two other tasks, which also score the result.

    The student is held to the teacher's trees and logits. Its vectors and states are held to the
    teacher's too, with the weight ``likeness``: they say far more about each word than labels do.
    """

    name = "imitation"
    development = ()
    share, likeness, temperature = 1.0, 1.0, 1.0

    def __init__(self, lessons: Sequence[Lesson], parsing: ParserTask, scoring: ScorerTask) -> None:
        super().__init__()
        self.lessons, self.parsing, self.scoring = lessons, parsing, scoring
        width = lessons[0].arrays["vectors"].shape[1]
        self.as_teacher = nn.Linear(parsing.heads.tags.in_features, width)

    def epoch(self, chance: random.Random) -> list[Lesson]:
        return chance.sample(self.lessons, int(self.share * len(self.lessons)))

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Lesson]]]) -> float:
        return 0

    def loss(self, vectors: Tensor, batch: Sequence[Lesson]) -> Tensor:
        lengths = lengths_of(batch, vectors)
        left = lengths[:, None] - torch.arange(vectors.shape[1])
        real = left > 0
        features = _padded(batch, "features").float() * (torch.rand(*real.shape, 1) > 0.15)
        states, spans, inside = self.scoring.tagger(vectors, features, lengths)
        fits = (left[real][:, None] > torch.arange(LONGEST_SPAN))[..., None, None]
        scorers = (
            self._yes_or_no(spans[real], _joined(batch, "spans"), fits * _CONVENTIONS)
            + 0.7 * self._yes_or_no(inside[real], _joined(batch, "inside"), _CONVENTIONS)
            + self._pair_loss(states, batch)
        )
        trees = _padded(batch, "tree", -100).long().permute(2, 0, 1)
        unlike = _unlike(self.as_teacher(vectors[real]), _joined(batch, "vectors"))
        unlike = unlike + _unlike(states[real], _joined(batch, "states"))
        parser = self.parsing.tree_loss(vectors, trees)
        return 3 * scorers / real.sum() + 0.8 * parser + self.likeness * unlike

    def _pair_loss(self, states: Tensor, batch: Sequence[Lesson]) -> Tensor:
        def counts(name: str) -> Tensor:
            return torch.tensor([len(lesson.arrays[name]) for lesson in batch])

        def shifts(name: str, by: Tensor) -> Tensor:
            """For each row of an array, the sum of ``by`` over the windows before its own."""
            return (by.cumsum(0) - by).repeat_interleave(counts(name))

        words = torch.full([len(batch)], states.shape[1])
        spans = [_joined(batch, n) + shifts(n, words)[:, None] for n in ("aspects", "opinions")]
        pairs = _joined(batch, "pairs")
        pairs[:, 0] += shifts("pairs", counts("aspects")) * (pairs[:, 0] > 0)
        pairs[:, 1] += shifts("pairs", counts("opinions"))
        links, polarities, senses = self.scoring.pairer(
            states.flatten(0, 1), *spans, pairs, _joined(batch, "pair features")
        )
        senses = senses + _joined(batch, "hints")
        linked, meant = _joined(batch, "links"), _joined(batch, "senses")
        matters, says = _joined(batch, "weights").T
        return (
            self._yes_or_no(links[:, 0], linked[:, 0], matters)
            + 1.5 * self._one_of(links[:, 1:], linked[:, 1:], says)
            + 0.3 * self._one_of(polarities, _joined(batch, "polarities"), torch.ones(()))
            + self._yes_or_no(senses[:, 0], meant[:, 0], says)
            + 0.5 * self._one_of(senses[:, 1:FIRST_TOPIC], meant[:, 1:FIRST_TOPIC], says)
            + self._one_of(senses[:, FIRST_TOPIC:], meant[:, FIRST_TOPIC:], says)
        )

    def _yes_or_no(self, logits: Tensor, taught: Tensor, weights: Tensor) -> Tensor:
        heat = self.temperature
        wanted = (taught / heat).sigmoid()
        return heat * binary_cross_entropy_with_logits(
            logits / heat, wanted, weights, reduction="sum"
        )

    def _one_of(self, logits: Tensor, taught: Tensor, weights: Tensor) -> Tensor:
        heat = self.temperature
        losses = cross_entropy(logits / heat, (taught / heat).softmax(1), reduction="none")
        return heat * (losses * weights).sum()


def _joined(batch: Sequence[Lesson], name: str) -> Tensor:
    rows = torch.from_numpy(np.concatenate([lesson.arrays[name] for lesson in batch]))
    return rows.float() if rows.is_floating_point() else rows.long()


def _padded(batch: Sequence[Lesson], name: str, padding: int = 0) -> Tensor:
    return pad_sequence([torch.from_numpy(lesson.arrays[name]) for lesson in batch], True, padding)


def _unlike(own: Tensor, taught: Tensor) -> Tensor:
    return (own - taught).square().mean() / taught.square().mean()
