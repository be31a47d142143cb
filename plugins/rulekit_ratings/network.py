"""Levels 4 to 6: aspect vectors, their ratings, and the overall rating as a weighted sum."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch.nn.utils.rnn import pad_sequence

from rulekit.api.models import Floats
from rulekit.api.networks import Task

_HIDDEN = 96
_OWN, _PRAISE, _BLAME, _USUAL = 0.25, 0.16, 0.12, 0.25
"""How far an aspect is moved from the review's tone: by its sentences, its findings, and how
other reviews lean on it. Overall stars cannot teach these, since the tone makes up for any values.
"""
_CEILING = 1.125


class Rater(nn.Module):
    def __init__(self, width: int, votes: Floats) -> None:
        """``votes`` has each aspect's praise and blame in the better half of the reviews."""
        super().__init__()
        leaning = (votes[:, 0] - votes[:, 1]) / (votes.sum(1) + 2)
        self.usual = nn.Buffer(torch.from_numpy(leaning - leaning.mean()))
        self.particular = nn.Buffer((torch.arange(len(votes)) < len(votes) - 1).float())
        self.sentence = nn.Sequential(nn.Dropout(0.25), nn.Linear(width, _HIDDEN), nn.GELU())
        self.salience = nn.Linear(_HIDDEN, 1)
        self.shared = nn.Linear(_HIDDEN + 1, _HIDDEN)
        self.own = nn.Linear(_HIDDEN, 1)
        self.tone = nn.Sequential(
            nn.Linear(2 * _HIDDEN + 1 + votes.size, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 1)
        )
        self.weight = nn.Linear(_HIDDEN, 1)
        self.importance = nn.Parameter(torch.zeros(len(votes)))

    def forward(
        self, rows: Tensor, mentions: Tensor, votes: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each aspect's rating from 0 to 1, its weight, and its own sentences' guess.

        ``rows`` is (reviews, sentences, width), ``mentions`` (reviews, aspects, sentences).
        """
        states = self.sentence(rows)
        salience = self.salience(states).clamp(-5, 5).exp().transpose(1, 2)

        def pool(members: Tensor) -> Tensor:
            shares = members * salience
            mean = shares @ states / (shares.sum(-1, keepdim=True) + 1e-6)
            return torch.cat([mean, members.sum(-1, keepdim=True).log1p()], -1)

        aspects = gelu(self.shared(pool(mentions)))
        everything = mentions.amax(1, keepdim=True)
        peaks = (states * everything.transpose(1, 2)).amax(1, keepdim=True)
        said = votes.log1p().flatten(1)[:, None]
        tone = self.tone(torch.cat([pool(everything), peaks / 2, said], -1))[..., 0]
        own = self.own(aspects)[..., 0]
        present = mentions.amax(2)
        weights = (self.weight(aspects)[..., 0] + self.importance - (1 - present) * 1e4).softmax(-1)
        base = (tone + _OWN * (own - (own * weights).sum(1, keepdim=True)) * present).sigmoid()
        praise, blame = votes.log1p().unbind(-1)
        # Praise tells more in a poor review than in one that is near the top already.
        moved = (_CEILING - base) * (_PRAISE * praise + _USUAL * self.usual) - _BLAME * blame
        return (base + moved * self.particular).clamp(max=1), weights, own.sigmoid()


@dataclass(frozen=True)
class Example:
    """``words`` are the keys of the review's sentences, and ``stars`` runs from 0 to 1."""

    number: int
    words: list[str]
    stars: float
    mentions: Floats = field(repr=False)
    votes: Floats = field(repr=False)


class RatingTask(Task[Example]):
    """Its score is one less the root mean square error, on a scale from 0 to 1."""

    name = "closeness"

    def __init__(self, rater: Rater, train: list[Example], development: list[Example]) -> None:
        super().__init__()
        self.rater, self._train, self.development = rater, train, development

    def epoch(self, chance: random.Random) -> list[Example]:
        return chance.sample(self._train, len(self._train))

    def _errors(self, vectors: Tensor, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        columns = [torch.from_numpy(example.mentions.T) for example in batch]
        mentions = pad_sequence(columns, batch_first=True).transpose(1, 2).to(vectors.device)
        votes = torch.stack([torch.from_numpy(example.votes) for example in batch])
        ratings, weights, own = self.rater(vectors, mentions, votes.to(vectors.device))
        stars = vectors.new_tensor([example.stars for example in batch])[:, None]
        present = mentions.amax(2)
        # The sum alone leaves its parts open, so each aspect's sentences also guess the stars.
        alone = (own - stars) ** 2 * (weights + present / present.sum(1, keepdim=True)) / 2
        return ((ratings * weights).sum(1) - stars[:, 0]) ** 2, alone.sum(1)

    def loss(self, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
        overall, alone = self._errors(vectors, batch)
        return 10 * (overall + alone).mean()

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Example]]]) -> float:
        errors = torch.cat([self._errors(vectors, batch)[0] for vectors, batch in batches])
        return 1 - float(errors.mean().sqrt())
