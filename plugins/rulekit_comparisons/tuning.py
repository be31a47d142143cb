"""Fine-tuning an encoder, so that its vectors tell the classifiers and CRFs what they need."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from rulekit.api.models import Pieces
from rulekit.api.networks import Schedule, Task, TunedEncoder, fit, lengths_of, pooled
from rulekit.api.training import Workplace, hold_out
from rulekit.graph import ROLES
from rulekit_comparisons.examples import Example
from rulekit_comparisons.miner import NONE

_KINDS = 1 + len(ROLES)
_OUTSIDE, _FIRST, _INSIDE, _UNKNOWN = 0, 1, 2, -100


class Window(NamedTuple):
    """``tags`` has a BIO tag for each word, as a comparing word and in each role."""

    words: list[str]
    tags: list[list[int]]
    comparative: bool


class ElementTask(Task[Window]):
    """Its score is the F1 of the tags. The heads serve the tuning only, and are not kept."""

    name = "elements"

    def __init__(self, width: int, train: list[Window], development: list[Window]) -> None:
        super().__init__()
        self.tagger = nn.Sequential(nn.Dropout(0.2), nn.Linear(width, 3 * _KINDS))
        self.classifier = nn.Sequential(nn.Dropout(0.2), nn.Linear(width, 2))
        self._comparative = [window for window in train if window.comparative]
        self._plain = [window for window in train if not window.comparative]
        self.development = development

    def epoch(self, chance: random.Random) -> list[Window]:
        count = min(len(self._plain), len(self._comparative))
        return self._comparative + chance.sample(self._plain, count)

    def _tags(self, vectors: Tensor, batch: Sequence[Window]) -> tuple[Tensor, Tensor]:
        wanted = pad_sequence([torch.tensor(window.tags) for window in batch], True, _UNKNOWN)
        return self.tagger(vectors).reshape(-1, 3), wanted.flatten().to(vectors.device)

    def loss(self, vectors: Tensor, batch: Sequence[Window]) -> Tensor:
        logits, wanted = self._tags(vectors, batch)
        kinds = torch.tensor([int(window.comparative) for window in batch], device=vectors.device)
        whole = self.classifier(pooled(vectors, lengths_of(batch, vectors)))
        tagging = cross_entropy(logits, wanted, reduction="sum") / vectors.shape[:2].numel()
        return tagging + 0.2 * cross_entropy(whole, kinds)

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Window]]]) -> float:
        counts: Counter[str] = Counter()
        for vectors, batch in batches:
            logits, wanted = self._tags(vectors, batch)
            found, wanted = logits.argmax(1)[wanted != _UNKNOWN], wanted[wanted != _UNKNOWN]
            counts["right"] += 2 * int(((found == wanted) & (found != _OUTSIDE)).sum())
            counts["all"] += int((found != _OUTSIDE).sum() + (wanted != _OUTSIDE).sum())
        return counts["right"] / max(counts["all"], 1)


def tune_encoder(name: str, examples: Sequence[Example], work: Workplace, epochs: int) -> str:
    """Write the tuned encoder into the new model's folder, and return its hash."""
    torch.manual_seed(1)
    encoder = TunedEncoder(name)
    windows = [window for example in examples for window in _windows(example, encoder.pieces)]
    task = ElementTask(encoder.width, *hold_out(windows, [], lambda w: " ".join(w.words)))
    fit(encoder, [task], Schedule(epochs, 3, 500, 1.5 * encoder.rate), work.checkpoint)
    return encoder.save(work.staging)


def _windows(example: Example, pieces: Pieces) -> Iterator[Window]:
    words, comparative = example.sentence.words, example.type != NONE
    forms = example.sentence.graph.form[words.start : words.stop]
    blank = _UNKNOWN if comparative and not example.relations else _OUTSIDE
    tags = [[blank] * _KINDS for _ in words]
    for relation in example.relations:
        for kind, span in enumerate((relation.word, *relation.roles())):
            for word in range(span.start, span.stop) if span else ():
                tags[word - words.start][kind] = _FIRST if span and word == span.start else _INSIDE
    for part in pieces.windows(forms, lambda _: 0):
        yield Window(forms[part.start : part.stop], tags[part.start : part.stop], comparative)
