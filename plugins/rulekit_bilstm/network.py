"""The scorers: architecture A3, one BiLSTM for word vectors and another for features."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from rulekit.api.networks import BiLSTM
from rulekit.graph import POLARITIES
from rulekit_bilstm.decoding import CONVENTIONS, LONGEST_SPAN
from rulekit_bilstm.features import PAIR_FEATURES
from rulekit_bilstm.senses import FIRST_TOPIC

_FEATURE, _STATE, _PAIR = 32, 256, 192


class Tagger(nn.Module):
    """Scores every span of up to ``LONGEST_SPAN`` words as an aspect and as an opinion.

    Corpora disagree on what to mark, so each convention adds its own term to the shared score.
    ``word`` is the size of the words' BiLSTM, and ``span`` that of the vector of a span.
    """

    def __init__(self, width: int, features: int, word: int = 160, span: int = 96) -> None:
        super().__init__()
        self.words = BiLSTM(width, word)
        self.features = BiLSTM(features, _FEATURE)
        self.merge = nn.Linear(width + 2 * word + 2 * _FEATURE, _STATE)
        self.review = nn.Linear(width, _STATE, bias=False)
        self.ends = nn.Linear(_STATE, 6 * span)
        self.lengths = nn.Parameter(torch.zeros(LONGEST_SPAN, 2, span))
        self.score = nn.Parameter(torch.randn(2, span) / span**0.5)
        self.bias = nn.Parameter(-2.5 - torch.arange(LONGEST_SPAN)[:, None].repeat(1, 2) / 1.5)
        self.own_score = nn.Parameter(torch.zeros(2, span, CONVENTIONS))
        self.own_bias = nn.Parameter(torch.zeros(LONGEST_SPAN, 2, CONVENTIONS))
        self.inside = nn.Linear(_STATE, 2 * CONVENTIONS)
        self.dropout = nn.Dropout(0.2)
        nn.init.zeros_(self.review.weight)

    def forward(
        self, vectors: Tensor, features: Tensor, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the words' states, the logits of spans, and those of lying in a span.

        Spans go by (row, first word, length - 1, role, convention), and words by the same without
        the length.
        """
        first = torch.arange(vectors.shape[1], device=vectors.device)
        if lengths is None:
            whole = vectors.mean(1)
        else:
            whole = (vectors * (first < lengths[:, None])[..., None]).sum(1) / lengths[:, None]
        vectors = self.dropout(vectors)
        read = [vectors, self.words(vectors, lengths), self.features(features, lengths)]
        states = self.dropout(gelu(self.merge(torch.cat(read, -1)) + self.review(whole)[:, None]))
        opens, closes, inside = self.ends(states).view(*states.shape[:2], 3, 2, -1).unbind(2)
        steps = torch.arange(LONGEST_SPAN, device=vectors.device)
        last = torch.minimum(first[:, None] + steps, first[-1])
        mean = inside[:, last].cumsum(2) / (steps + 1)[:, None, None]
        spans = torch.relu(opens[:, :, None] + closes[:, last] + mean + self.lengths)
        scores = self.score[..., None] + self.own_score
        logits = torch.stack([spans[..., role, :] @ scores[role] for role in (0, 1)], -2)
        words = self.inside(states).view(*states.shape[:2], 2, CONVENTIONS)
        return states, logits + self.bias[..., None] + self.own_bias, words


class Pairer(nn.Module):
    """Scores pairs of spans, what each pair says, and the polarity of aspects."""

    def __init__(self, topics: int) -> None:
        super().__init__()
        self.aspect = nn.Linear(3 * _STATE, _PAIR)
        self.opinion = nn.Linear(3 * _STATE, _PAIR)
        self.unstated = nn.Parameter(torch.zeros(1, _PAIR))
        self.features = nn.Embedding(PAIR_FEATURES, _PAIR)
        self.convention = nn.Embedding(CONVENTIONS, _PAIR, padding_idx=0)
        self.hidden = nn.Linear(3 * _PAIR, _PAIR)
        self.pair = nn.Linear(_PAIR, 1 + len(POLARITIES))
        self.polarity = nn.Linear(_PAIR, len(POLARITIES))
        self.aspect_sense = nn.Linear(3 * _STATE, _PAIR, bias=False)
        self.opinion_sense = nn.Linear(3 * _STATE, _PAIR)
        self.senses = nn.Linear(_PAIR, FIRST_TOPIC + topics)
        self.dropout = nn.Dropout(0.1)
        nn.init.normal_(self.features.weight, std=0.05)
        nn.init.zeros_(self.convention.weight)

    def forward(
        self,
        states: Tensor,
        aspects: Tensor,
        opinions: Tensor,
        pairs: Tensor,
        features: Tensor,
        conventions: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Return the logits of each pair, of each aspect's polarity, and of each pair's sense.

        A pair's are its link and polarities, and a sense's are ``other``, the kinds and the topics.
        A span is its first and last row of ``states``. A pair is the number of an aspect, from 1
        with 0 for none, and the index of an opinion.
        """
        sums = states.cumsum(0)

        def describe(spans: Tensor) -> Tensor:
            first, last = spans[:, 0], spans[:, 1]
            mean = (sums[last] - sums[first] + states[first]) / (last - first + 1)[:, None]
            return torch.cat([states[first], states[last], mean], -1)

        named, said = describe(aspects), describe(opinions)
        targets = self.aspect(named)
        aspect = torch.cat([self.unstated, targets])[pairs[:, 0]]
        opinion = self.opinion(said)[pairs[:, 1]]
        hidden = self.hidden(torch.cat([aspect, opinion, aspect * opinion], -1))
        if conventions is not None:
            hidden = hidden + self.convention(conventions)
        hidden = self.dropout(gelu(hidden + self.features(features).sum(1)))
        sense = torch.cat([torch.zeros_like(self.unstated), self.aspect_sense(named)])[pairs[:, 0]]
        sense = self.dropout(gelu(sense + self.opinion_sense(said)[pairs[:, 1]]))
        return self.pair(hidden), self.polarity(gelu(targets)), self.senses(sense)
