"""The bundled encoder: three BiLSTM layers over the vectors of word pieces."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from rulekit.encoding.pieces import SHAPES
from rulekit.training.encoders import PieceEncoder, TunedEncoder
from rulekit.training.export import export_encoder
from rulekit.training.layers import BiLSTM

_SIZE, _LAYERS, _COMMON = 144, 3, 6000


class PieceVectors(nn.Module):
    """A projection of fixed vectors, to which each common piece adds a vector of its own.

    So a piece that training never meets still lies near those that mean the same.
    """

    def __init__(self, fixed: Tensor, common: Sequence[int]) -> None:
        super().__init__()
        rows = torch.zeros(len(fixed), dtype=torch.long)
        rows[list(common)] = torch.arange(1, len(common) + 1)
        self._rows, self._fixed = rows, (fixed - fixed[rows > 0].mean(0)) / fixed.std()
        self.project = nn.Linear(fixed.shape[1], _SIZE)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(common) + 1, _SIZE), False, 0)

    def forward(self, pieces: Tensor) -> Tensor:
        distinct, places = pieces.unique(return_inverse=True)
        vectors = self.project(self._fixed[distinct]) + 3 * self.own(self._rows[distinct])
        return nn.functional.embedding(places, vectors)

    def table(self) -> nn.Module:
        """The same vectors, worked out in advance."""
        return nn.Embedding(len(self._rows), _SIZE, _weight=self(torch.arange(len(self._rows))))


class RecurrentEncoder(PieceEncoder):
    """Has the pieces of a ``base`` encoder, and knows best those of the given ``words``."""

    name = "recurrent"
    width = 2 * _SIZE

    def __init__(self, base: TunedEncoder, words: Iterable[str]) -> None:
        super().__init__()
        self.pieces = base.pieces
        counts = Counter[int]()
        for word, count in Counter(words).items():
            counts.update(dict.fromkeys(self.pieces.encode([word]).pieces, count))
        common = [piece for piece, _ in counts.most_common(_COMMON)]
        self.vectors: nn.Module = PieceVectors(base.body.get_input_embeddings().weight.data, common)
        self.shapes = nn.Embedding(SHAPES, _SIZE)
        nn.init.normal_(self.shapes.weight, std=0.2)
        self.layers = nn.ModuleList(
            BiLSTM(self.width if layer else _SIZE, _SIZE) for layer in range(_LAYERS)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(self.width) for _ in self.layers)
        self.dropout = nn.Dropout(0)

    def _words(self, pieces: Tensor, shapes: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """The sum of each word's pieces, scaled so that a long word is no louder."""
        vectors: Tensor = self.vectors(pieces) + self.shapes(shapes)
        sums = vectors.cumsum(-2)
        rows = (torch.arange(len(first))[:, None],) if first.dim() > 1 else ()
        counts = (last - first + 1)[..., None].float()
        return (sums[*rows, last] - sums[*rows, first - 1]) / counts.sqrt()

    def _read(self, words: Tensor, lengths: Tensor | None) -> Tensor:
        states = torch.cat([words, words], -1)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            words = states = norm(states + 3 * layer(self.dropout(words), lengths))
        return states

    def forward(self, pieces: Tensor, shapes: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Encode one window without padding: the form that is exported."""
        return self._read(self._words(pieces, shapes, first, last)[None], None)[0]

    def embed(self, windows: Sequence[Sequence[str]]) -> Tensor:
        columns = zip(*map(self.pieces.encode, windows), strict=True)
        padded = (pad_sequence(list(map(torch.tensor, c)), batch_first=True) for c in columns)
        return self._read(self._words(*padded), torch.tensor(list(map(len, windows))))

    def save(self, folder: Path) -> str:
        plain = deepcopy(self, {id(self.pieces): self.pieces})
        plain.vectors = cast(PieceVectors, self.vectors).table()
        return export_encoder(plain, self.pieces, self.width, folder)
