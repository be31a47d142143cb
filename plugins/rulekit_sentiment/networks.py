"""Fitting the voters that read in order: the BiLSTM on sub-words, and on an encoder."""

import io
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from torch import Tensor, nn

from rulekit.api.models import Model
from rulekit.api.networks import (
    BiLSTM,
    Schedule,
    TableEncoder,
    Task,
    TunedEncoder,
    export,
    fit,
    lengths_of,
    pooled,
)
from rulekit.api.word2vec import train_vectors
from rulekit_sentiment.voters import PIECES_FILE, Text, cut, encoder_window

Rows = Sequence[tuple[Text, int]]
_HIDDEN = 96


class Example(NamedTuple):
    words: list[str]
    label: int


class Classifier(nn.Module):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.reader, self.output = BiLSTM(width, _HIDDEN), nn.Linear(2 * _HIDDEN, labels)
        self.dropout = nn.Dropout(0.35)

    def forward(self, rows: Tensor, lengths: Tensor | None = None) -> Tensor:
        states = pooled(self.reader(self.dropout(rows), lengths), lengths)
        return self.output(self.dropout(states))  # type: ignore[no-any-return]


class LabelTask(Task[Example]):
    """Scored by the geometric mean of the right label's chance, since the vote averages chances."""

    name = "likelihood"

    def __init__(self, width: int, train: list[Example], development: list[Example]) -> None:
        super().__init__()
        self.classifier = Classifier(width, 1 + max(example.label for example in train))
        self._train, self.development = train, development

    def epoch(self, chance: random.Random) -> list[Example]:
        return chance.sample(self._train, len(self._train))

    def loss(self, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
        wanted = torch.tensor([example.label for example in batch], device=vectors.device)
        logits = self.classifier(vectors, lengths_of(batch, vectors))
        return nn.functional.cross_entropy(logits, wanted)

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Example]]]) -> float:
        total = sum(float(self.loss(vectors, batch)) * len(batch) for vectors, batch in batches)
        return float(torch.tensor(-total / len(self.development)).exp())

    def save(self, width: int, file: Path) -> None:
        export(self.classifier, {"rows": (torch.zeros(1, 7, width), [1])}, file, ("MatMul", "LSTM"))


def fit_bilstm(train: Rows, development: Rows, model: Model, checkpoint: Path, epochs: int) -> None:
    """Learn BPE sub-words and their skip-gram vectors from the texts, then the classifier."""
    written = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(" ".join(text.words) for text, _ in train),
        model_writer=written,
        model_type="bpe",
        vocab_size=3000,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        max_sentence_length=50_000,
        minloglevel=2,
    )
    (model.folder / PIECES_FILE).write_bytes(written.getvalue())
    cutter = SentencePieceProcessor(model_proto=written.getvalue())
    seen, held = (
        [Example(cut(cutter, t.words), n) for t, n in rows] for rows in (train, development)
    )
    encoder = TableEncoder(train_vectors([example.words for example in seen]), tuned=True)
    task = LabelTask(encoder.width, seen, held)
    fit(encoder, [task], Schedule(epochs, 2, 800, 3e-3, 3e-3), checkpoint)
    encoder.table().save(model, "pieces")
    task.save(encoder.width, model.folder / "bilstm.onnx")


def fit_encoder(train: Rows, development: Rows, model: Model, checkpoint: Path, name: str) -> None:
    encoder = TunedEncoder(name)
    seen, held = (
        [Example(encoder_window(text, encoder.pieces), label) for text, label in rows]
        for rows in (train, development)
    )
    task = LabelTask(encoder.width, seen, held)
    fit(encoder, [task], Schedule(3, 2, 600, encoder.rate, 1e-3), checkpoint)
    encoder.save(model.folder)
    task.save(encoder.width, model.folder / "encoder-head.onnx")
