"""The two-layer BiLSTM tagger, and the polarity classifier in its three architectures."""

import torch
from torch import Tensor, nn

from rulekit.api.networks import BiLSTM, pooled
from rulekit.graph import POLARITIES

_HIDDEN, _SMALL, _DROPOUT = 100, 16, 0.45


class _Reader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList([BiLSTM(width, _HIDDEN), BiLSTM(2 * _HIDDEN, _HIDDEN)])
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, rows: Tensor, lengths: Tensor | None) -> Tensor:
        for layer in self.layers:
            rows = self.dropout(layer(rows, lengths))
        return rows


def _dense(width: int, outputs: int) -> nn.Module:
    layers = nn.Linear(width, 128), nn.Tanh(), nn.Linear(128, 64), nn.Tanh()
    return nn.Sequential(*layers, nn.Linear(64, outputs))


class AspectTagger(nn.Module):
    """Gives each word the logits of its tag."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.25)
        self.reader = _Reader(width)
        self.dense = _dense(2 * _HIDDEN, 3)

    def forward(self, rows: Tensor, lengths: Tensor | None = None) -> Tensor:
        return self.dense(self.reader(self.dropout(rows), lengths))  # type: ignore[no-any-return]


class PolarityClassifier(nn.Module):
    """A row is a word's vector of ``width``, then its features.

    A1 reads both with one BiLSTM, A2 adds the summed features after it, and A3 has a second.
    """

    def __init__(self, width: int, features: int, architecture: str) -> None:
        super().__init__()
        self.width, self.architecture = width, architecture
        self.dropout = nn.Dropout(0.25)
        self.words = _Reader(width + features * (architecture == "A1"))
        self.features = BiLSTM(features, _SMALL) if architecture == "A3" else None
        more = {"A1": 0, "A2": features, "A3": 2 * _SMALL}[architecture]
        self.dense = _dense(2 * _HIDDEN + more, len(POLARITIES))

    def forward(self, rows: Tensor, lengths: Tensor | None = None) -> Tensor:
        vectors, features = self.dropout(rows[..., : self.width]), rows[..., self.width :]
        if self.architecture == "A1":
            vectors = torch.cat([vectors, features], -1)
        read = [pooled(self.words(vectors, lengths), lengths)]
        if self.features:
            read.append(pooled(self.features(features, lengths), lengths))
        elif self.architecture == "A2":
            read.append(features.sum(1))
        return self.dense(torch.cat(read, -1))  # type: ignore[no-any-return]
