"""Distil the bundled encoder into fewer layers: python recipes/distil.py DATA/en CHECKPOINT OUTPUT

CHECKPOINT is the joint.safetensors that english.py leaves. The student learns to give the teacher's
word vectors on unlabelled reviews, so all bundled heads can read it. OUTPUT gets a copy of each
bundled model that reads the encoder, for --model.
"""

import logging
import random
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

import rulekit
from rulekit.encoding.encoder import Encoder
from rulekit.models import Model
from rulekit.pipeline.loading import make_context
from rulekit.training.encoders import TunedEncoder
from rulekit.training.loop import Schedule, Task, fit
from rulekit_compact import BASE_ENCODER

LAYERS = (0, 2, 5)
REVIEWS_AN_EPOCH, EPOCHS = 4000, 4


class Window(NamedTuple):
    words: list[str]


class Imitation(Task[Window]):
    """Its score is the mean cosine of the two encoders' vectors."""

    name = "cosine"

    def __init__(self, teacher: Encoder, windows: list[Window]) -> None:
        super().__init__()
        self._teacher, self.development, self._windows = teacher, windows[:200], windows[200:]
        self.unused = nn.Parameter(torch.zeros(1))  # the loop expects a head

    def epoch(self, chance: random.Random) -> list[Window]:
        return chance.sample(self._windows, len(self._windows) // EPOCHS // 2)

    def _pairs(self, vectors: Tensor, batch: Sequence[Window]) -> tuple[Tensor, Tensor]:
        rows = [torch.from_numpy(self._teacher.encode(window.words)) for window in batch]
        wanted = pad_sequence(rows, batch_first=True).to(vectors.device)
        return vectors[wanted.any(-1)], wanted[wanted.any(-1)]

    def loss(self, vectors: Tensor, batch: Sequence[Window]) -> Tensor:
        return 10 * nn.functional.mse_loss(*self._pairs(vectors, batch))

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Window]]]) -> float:
        return float(torch.cat([torch.cosine_similarity(*self._pairs(*b)) for b in batches]).mean())


def main(data: Path, checkpoint: Path, output: Path) -> None:
    context = make_context(parser="words")
    readers = [model for model in context.models if model.encoder]
    teacher, student = context.encoder(readers[0]), TunedEncoder(BASE_ENCODER)
    with safe_open(checkpoint, "pt") as saved:
        names = [name for name in saved.keys() if name.startswith("best/encoder.")]  # noqa: SIM118
        weights = {name.removeprefix("best/encoder."): saved.get_tensor(name) for name in names}
    student.load_state_dict(weights, strict=False)
    student.body.encoder.layer = nn.ModuleList(student.body.encoder.layer[at] for at in LAYERS)
    for module in student.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0
    texts = [
        review.text for review in rulekit.read_reviews(data / "unlabelled", text_column="text")
    ]
    texts = random.Random(1).sample(texts, 2 * REVIEWS_AN_EPOCH * EPOCHS)
    graphs = rulekit.Pipeline(context, goals=()).parser.parse(texts)
    windows = [Window(g.form[w.start : w.stop]) for g in graphs for w in teacher.windows(g)]
    schedule = Schedule(EPOCHS, EPOCHS, 500, encoder_rate=5e-4)
    fit(student, [Imitation(teacher, windows)], schedule, output / "checkpoint.safetensors")
    for model in readers:
        shutil.copytree(model.folder, output / model.kind, dirs_exist_ok=True)
    digest = student.save(output / "parser")
    for model in readers:
        Model(output / model.kind, model.kind, model.lang, digest).save()


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    main(*map(Path, sys.argv[1:]))
