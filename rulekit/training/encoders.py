"""The encoder under a task's heads: fine-tuned, or served as it ships."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from functools import cache
from hashlib import sha256
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from rulekit.encoding.encoder import Encoder
from rulekit.encoding.pieces import SHAPES, Pieces
from rulekit.encoding.table import WordTable
from rulekit.errors import RulekitError
from rulekit.training.export import export_encoder
from rulekit.training.folders import copy_encoder

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""The encoder for a language that has no bundled one."""


class WordEncoder(nn.Module, ABC):
    """Gives each word of a window a vector."""

    name: str
    width: int

    @abstractmethod
    def embed(self, windows: Sequence[Sequence[str]]) -> Tensor:
        """Return a padded tensor of shape (windows, words, width)."""

    def length(self, word: str) -> int:
        """How much of a batch a word takes up."""
        return 1


class TableEncoder(WordEncoder):
    """Static vectors, which training moves only if they are ``tuned``."""

    def __init__(self, table: WordTable, tuned: bool = False) -> None:
        super().__init__()
        self.name, self.width = sha256(table.vectors.data).hexdigest(), table.vectors.shape[1]
        self._rows = table.rows
        self.vectors = nn.Embedding.from_pretrained(torch.from_numpy(table.vectors), not tuned, 0)

    def embed(self, windows: Sequence[Sequence[str]]) -> Tensor:
        rows = [torch.tensor([self._rows.get(word, 0) for word in words]) for words in windows]
        padded = pad_sequence(rows, batch_first=True).to(self.vectors.weight.device)
        return self.vectors(padded)  # type: ignore[no-any-return]

    def table(self) -> WordTable:
        return WordTable(self._rows, self.vectors.weight.detach().cpu().numpy())


class PieceEncoder(WordEncoder):
    """A transformer over word pieces."""

    pieces: Pieces
    rate = 0.0

    def length(self, word: str) -> int:
        return self.pieces.length(word)

    @abstractmethod
    def save(self, folder: Path) -> str:
        """Write whatever a model in ``folder`` must carry, and return the encoder's hash."""


class TunedEncoder(PieceEncoder):
    """A Hugging Face encoder, with an embedding of letter case added to its input."""

    def __init__(self, name: str) -> None:
        super().__init__()
        from transformers import AutoModel, AutoTokenizer, logging  # slow, and often not needed

        logging.disable_progress_bar()
        # Or transformers asks a service of the hub to convert a model that has no safetensors.
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
        try:
            self.body = AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
            self.pieces = Pieces(AutoTokenizer.from_pretrained(name).backend_tokenizer)
        except (OSError, ValueError) as error:
            raise RulekitError(
                f"cannot load the encoder '{name}'. Give a Hugging Face model name, or a folder, "
                f"with safetensors weights. The cause: {str(error).splitlines()[0]}"
            ) from error
        self.name = name
        # On a CPU it takes a tenth of the time, and the dropout of states does its job.
        for layer, module in self.body.named_modules():
            if layer.endswith("attention.self.dropout"):
                module.p = 0
        self.width = self.body.config.hidden_size
        # Wide encoders fall apart at the learning rate that suits a narrow one.
        self.rate = 1e-4 if self.width < 512 else 4e-5
        # Few words occur in training; moving only those would part them from their neighbours.
        embeddings = self.body.get_input_embeddings().requires_grad_(False)
        self.shapes = nn.Embedding(SHAPES, embeddings.embedding_dim)
        nn.init.zeros_(self.shapes.weight)

    def _states(self, pieces: Tensor, shapes: Tensor, mask: Tensor | None = None) -> Tensor:
        embedded = self.body.get_input_embeddings()(pieces) + self.shapes(shapes)
        states: Tensor = self.body(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        return states

    def forward(self, pieces: Tensor, shapes: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Encode one window without padding: the form that is exported."""
        states = self._states(pieces[None], shapes[None])[0]
        return (states[first] + states[last]) / 2

    def embed(self, windows: Sequence[Sequence[str]]) -> Tensor:
        encoded = [self.pieces.encode(words) for words in windows]
        device = self.shapes.weight.device
        pieces, shapes, first, last = (
            pad_sequence([torch.tensor(row) for row in column], batch_first=True).to(device)
            for column in zip(*encoded, strict=True)
        )
        lengths = torch.tensor([len(window.pieces) for window in encoded], device=device)
        mask = torch.arange(pieces.shape[1], device=device) < lengths[:, None]
        states = self._states(pieces, shapes, mask.long())
        rows = torch.arange(len(encoded), device=device)[:, None]
        return (states[rows, first] + states[rows, last]) / 2

    def save(self, folder: Path) -> str:
        plain = deepcopy(self, {id(self.pieces): self.pieces})
        plain.body.set_attn_implementation("eager")  # traces to fewer and faster operators
        return export_encoder(plain, self.pieces, self.width, folder)


class FrozenEncoder(PieceEncoder):
    """A shipped encoder. Heads learn from the very vectors that they will be given."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self._carrier = encoder.model
        self.name = encoder.model.encoder or ""
        self.pieces = encoder.pieces
        self.width = encoder.width
        self._encode = cache(lambda words: torch.from_numpy(encoder.encode(words)).half())
        self.register_buffer("place", torch.zeros(1))

    def embed(self, windows: Sequence[Sequence[str]]) -> Tensor:
        rows = [self._encode(tuple(words)) for words in windows]
        return pad_sequence(rows, batch_first=True).to(self.get_buffer("place"))

    def save(self, folder: Path) -> str:
        copy_encoder(self._carrier, folder)
        return self.name
