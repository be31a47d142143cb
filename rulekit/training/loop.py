"""The one training loop: several tasks over one encoder, with averaging, early stop and resume."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from rulekit.messages import say
from rulekit.training.checkpoints import Checkpoint
from rulekit.training.encoders import WordEncoder


class HasWords(Protocol):
    """A training example: one window of words, with whatever labels its task needs."""

    @property
    def words(self) -> Sequence[str]: ...


Example = TypeVar("Example", bound=HasWords)
PATIENT_STEPS = 200
"""On little data an epoch is a few steps, and its score is mostly luck."""


class Task(nn.Module, ABC, Generic[Example]):
    """Heads that read word vectors, with their data."""

    name: str
    development: Sequence[Example]

    @abstractmethod
    def epoch(self, chance: random.Random) -> Sequence[Example]:
        """Draw the examples of one epoch."""

    @abstractmethod
    def loss(self, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
        """The loss of a batch, given its padded word vectors."""

    @abstractmethod
    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Example]]]) -> float:
        """Score the development examples from 0 to 1; higher is better."""


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train.

    A run stops after ``patience`` epochs without a gain, if those took ``PATIENT_STEPS`` too.
    """

    epochs: int = 10
    patience: int = 3
    batch_pieces: int = 800
    encoder_rate: float = 3e-4
    head_rate: float = 2e-3
    seed: int = 1


def fit(
    encoder: WordEncoder,
    tasks: Sequence[Task[Any]],
    schedule: Schedule,
    checkpoint: Path,
    optimizer_of: Callable[..., torch.optim.Optimizer] = torch.optim.AdamW,
) -> dict[str, float]:
    """Train in place, ending on the best epoch's averaged weights, and return its scores.

    The state is saved to ``checkpoint`` after every epoch, and a run that finds it goes on.
    """
    model = nn.ModuleDict({"encoder": encoder, **{task.name: task for task in tasks}})
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    weights = {name: p for name, p in model.named_parameters() if p.requires_grad}
    rates = [schedule.encoder_rate, schedule.head_rate]
    groups = [[p for n, p in weights.items() if n.startswith("encoder.") == e] for e in (1, 0)]
    optimizer = optimizer_of([{"params": g} for g in groups], betas=(0.9, 0.98), fused=True)
    state = Checkpoint(checkpoint, weights, optimizer, _fingerprint(encoder, tasks, schedule))
    if state.epoch:
        say(f"Resuming after epoch {state.epoch}.")
    while state.epoch < schedule.epochs:
        chance = random.Random(schedule.seed * 1000 + state.epoch)
        torch.manual_seed(chance.getrandbits(32))
        batches = [
            (task, batch)
            for task in tasks
            for batch in _batches(task.epoch(chance), encoder, schedule.batch_pieces)
        ]
        if state.epoch - state.best_epoch >= max(schedule.patience, PATIENT_STEPS / len(batches)):
            break
        chance.shuffle(batches)
        model.train()
        title = f"epoch {state.epoch + 1}/{schedule.epochs}"
        for step, (task, batch) in enumerate(tqdm(batches, title, leave=False, disable=None)):
            done = (state.epoch + (step + 1) / len(batches)) / schedule.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / 0.04, 1.02 - done)
            task.loss(encoder.embed([example.words for example in batch]), batch).backward()
            nn.utils.clip_grad_norm_(weights.values(), 2.0)
            optimizer.step()
            optimizer.zero_grad()
            state.update_average(max(3 / len(batches), 1 / (1 + step + state.epoch * len(batches))))
        model.eval()
        with state.averaged(), torch.no_grad():
            scores = {task.name: _validate(encoder, task, schedule) for task in tasks}
        state.finish_epoch(scores)
        say(f"{title}: " + ", ".join(f"{name} {score:.4f}" for name, score in scores.items()))
    state.restore_best()
    model.eval().cpu()
    return state.best_scores


def _batches(examples: Sequence[Example], encoder: WordEncoder, size: int) -> list[list[Example]]:
    """Group examples of like length, so that little is padded. Few examples get small batches."""
    lengths = [sum(map(encoder.length, example.words)) + 2 for example in examples]
    size = min(size, sum(lengths) // 16)
    batches: list[list[Example]] = []
    for index in sorted(range(len(examples)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > size:
            batches.append([])
        batches[-1].append(examples[index])
    return batches


def _validate(encoder: WordEncoder, task: Task[Any], schedule: Schedule) -> float:
    batches = _batches(task.development, encoder, schedule.batch_pieces)
    return task.validate((encoder.embed([e.words for e in batch]), batch) for batch in batches)


def _fingerprint(encoder: WordEncoder, tasks: Sequence[Task[Any]], schedule: Schedule) -> str:
    """Whatever must be unchanged for a checkpoint to belong to this run."""
    digest = sha256(repr((encoder.name, schedule)).encode())
    for task in tasks:
        for example in (*task.epoch(random.Random(0)), *task.development):
            digest.update(repr(example).encode())
    return digest.hexdigest()
