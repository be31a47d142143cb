"""The scorers: architecture A3, one BiLSTM for word vectors and another for features."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from rulekit.graph import POLARITIES
from rulekit.training.layers import BiLSTM
from rulekit_bilstm.decoding import LONGEST_SPAN
from rulekit_bilstm.features import PAIR_FEATURES

_WORD, _FEATURE, _STATE, _SPAN, _PAIR = 160, 32, 256, 96, 192


class Tagger(nn.Module):
    """Scores every span of up to ``LONGEST_SPAN`` words as an aspect and as an opinion."""

    def __init__(self, width: int, features: int) -> None:
        super().__init__()
        self.words = BiLSTM(width, _WORD)
        self.features = BiLSTM(features, _FEATURE)
        self.merge = nn.Linear(width + 2 * _WORD + 2 * _FEATURE, _STATE)
        self.ends = nn.Linear(_STATE, 6 * _SPAN)
        self.lengths = nn.Parameter(torch.zeros(LONGEST_SPAN, 2, _SPAN))
        self.score = nn.Parameter(torch.randn(2, _SPAN) / _SPAN**0.5)
        self.bias = nn.Parameter(-2.5 - torch.arange(LONGEST_SPAN)[:, None].repeat(1, 2) / 1.5)
        self.dropout = nn.Dropout(0.2)

    def forward(
        self, vectors: Tensor, features: Tensor, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return the words' states, and span logits by (row, first word, length - 1, role)."""
        vectors = self.dropout(vectors)
        read = [vectors, self.words(vectors, lengths), self.features(features, lengths)]
        states = self.dropout(gelu(self.merge(torch.cat(read, -1))))
        opens, closes, inside = self.ends(states).unflatten(-1, (3, 2, _SPAN)).unbind(2)
        steps = torch.arange(LONGEST_SPAN, device=vectors.device)
        first = torch.arange(vectors.shape[1], device=vectors.device)
        last = torch.minimum(first[:, None] + steps, first[-1])
        mean = inside[:, last].cumsum(2) / (steps + 1)[:, None, None]
        spans = torch.relu(opens[:, :, None] + closes[:, last] + mean + self.lengths)
        return states, (spans * self.score).sum(-1) + self.bias


class Pairer(nn.Module):
    """Scores pairs of spans, and the polarity of pairs and of aspects."""

    def __init__(self) -> None:
        super().__init__()
        self.aspect = nn.Linear(3 * _STATE, _PAIR)
        self.opinion = nn.Linear(3 * _STATE, _PAIR)
        self.unstated = nn.Parameter(torch.zeros(1, _PAIR))
        self.features = nn.Embedding(PAIR_FEATURES, _PAIR)
        self.hidden = nn.Linear(3 * _PAIR, _PAIR)
        self.pair = nn.Linear(_PAIR, 1 + len(POLARITIES))
        self.polarity = nn.Linear(_PAIR, len(POLARITIES))
        self.dropout = nn.Dropout(0.1)
        nn.init.normal_(self.features.weight, std=0.05)

    def forward(
        self, states: Tensor, aspects: Tensor, opinions: Tensor, pairs: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return each pair's link and polarity logits, and each aspect's polarity logits.

        A span is its first and last row of ``states``. A pair is the number of an aspect, from 1
        with 0 for none, and the index of an opinion.
        """
        sums = states.cumsum(0)

        def describe(spans: Tensor) -> Tensor:
            first, last = spans[:, 0], spans[:, 1]
            mean = (sums[last] - sums[first] + states[first]) / (last - first + 1)[:, None]
            return torch.cat([states[first], states[last], mean], -1)

        targets = self.aspect(describe(aspects))
        aspect = torch.cat([self.unstated, targets])[pairs[:, 0]]
        opinion = self.opinion(describe(opinions))[pairs[:, 1]]
        hidden = self.hidden(torch.cat([aspect, opinion, aspect * opinion], -1))
        hidden = self.dropout(gelu(hidden + self.features(features).sum(1)))
        return self.pair(hidden), self.polarity(gelu(targets))
