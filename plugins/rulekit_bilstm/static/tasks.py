"""How the tagger and the polarity classifier learn."""

import random
from collections.abc import Iterator, Sequence
from operator import eq
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from rulekit.api.gold import Counts
from rulekit.api.networks import Task, lengths_of
from rulekit_bilstm.features import Extent
from rulekit_bilstm.static.network import AspectTagger, PolarityClassifier
from rulekit_bilstm.static.spans import from_chances, to_tags


class Tagged(NamedTuple):
    words: list[str]
    spans: list[Extent]


class Judged(NamedTuple):
    """The window around an aspect. ``marks`` is 1 on the aspect's words."""

    words: list[str]
    marks: list[float]
    polarity: int


class TaggerTask(Task[Tagged]):
    name = "aspect F1"

    def __init__(
        self, tagger: AspectTagger, train: list[Tagged], development: list[Tagged], scheme: str
    ) -> None:
        super().__init__()
        self.tagger, self._train, self.development, self._scheme = (
            tagger,
            train,
            development,
            scheme,
        )

    def epoch(self, chance: random.Random) -> list[Tagged]:
        # Unknown words have no vector, and the tagger must learn to go by their neighbours.
        return [
            Tagged([word if chance.random() > 0.08 else "" for word in words], spans)
            for words, spans in self._train
        ]

    def loss(self, vectors: Tensor, batch: Sequence[Tagged]) -> Tensor:
        tags = [torch.tensor(to_tags(len(words), spans, self._scheme)) for words, spans in batch]
        wanted = pad_sequence(tags, batch_first=True, padding_value=-100).to(vectors.device)
        return cross_entropy(
            self.tagger(vectors, lengths_of(batch, vectors)).transpose(1, 2), wanted
        )

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Tagged]]]) -> float:
        counts = Counts()
        for vectors, batch in batches:
            chances = self.tagger(vectors, lengths_of(batch, vectors)).softmax(-1).tolist()
            for (words, spans), rows in zip(batch, chances, strict=True):
                counts.add(list(from_chances(rows[: len(words)])), spans, eq)
        return counts.f1


class PolarityTask(Task[Judged]):
    name = "polarity accuracy"

    def __init__(
        self, classifier: PolarityClassifier, train: list[Judged], development: list[Judged]
    ) -> None:
        super().__init__()
        self.classifier, self._train, self.development = classifier, train, development

    def epoch(self, chance: random.Random) -> list[Judged]:
        return chance.sample(self._train, len(self._train))

    def _logits(self, vectors: Tensor, batch: Sequence[Judged]) -> Tensor:
        marks = pad_sequence([torch.tensor(example.marks) for example in batch], batch_first=True)
        rows = torch.cat([vectors, marks[..., None].to(vectors)], -1)
        return self.classifier(rows, lengths_of(batch, vectors))  # type: ignore[no-any-return]

    def loss(self, vectors: Tensor, batch: Sequence[Judged]) -> Tensor:
        wanted = torch.tensor([example.polarity for example in batch], device=vectors.device)
        return cross_entropy(self._logits(vectors, batch), wanted)

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Judged]]]) -> float:
        hits = [
            example.polarity == found
            for vectors, batch in batches
            for example, found in zip(
                batch, self._logits(vectors, batch).argmax(1).tolist(), strict=True
            )
        ]
        return sum(hits) / max(len(hits), 1)
