"""How the scorers learn from corpora that label different things in different ways."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from rulekit.graph import POLARITIES
from rulekit.training.layers import lengths_of
from rulekit.training.loop import Task
from rulekit_bilstm.decoding import ASPECT, LONGEST_SPAN, OPINION, best_spans, overlap, sigmoid
from rulekit_bilstm.examples import NO_POLARITY, Example, Target
from rulekit_bilstm.features import Extent
from rulekit_bilstm.network import Pairer, Tagger

Corpus = tuple[Sequence[Example], float]
"""Examples, and how many times each is seen in an epoch on average."""


@dataclass
class _Candidates:
    """The spans and pairs of a whole batch, as the pair scorer takes them."""

    aspects: list[Extent] = field(default_factory=list)
    opinions: list[Extent] = field(default_factory=list)
    pairs: list[tuple[int, int]] = field(default_factory=list)
    features: list[NDArray[np.int64]] = field(default_factory=list)

    def add(
        self, example: Example, offset: int, aspects: list[Extent], opinions: list[Extent]
    ) -> list[tuple[Extent | None, Extent]]:
        numbers = [0, *range(len(self.aspects) + 1, len(self.aspects) + len(aspects) + 1)]
        indexes = range(len(self.opinions), len(self.opinions) + len(opinions))
        pairs = [(aspect, opinion) for aspect in (None, *aspects) for opinion in opinions]
        self.pairs += [(number, index) for number in numbers for index in indexes]
        self.features.append(example.facts.pairs(pairs))
        self.aspects += [(first + offset, last + offset) for first, last in aspects]
        self.opinions += [(first + offset, last + offset) for first, last in opinions]
        return pairs

    def score(self, pairer: Pairer, states: Tensor) -> tuple[Tensor, Tensor]:
        spans = (self.aspects, self.opinions, self.pairs)
        inputs = [torch.tensor(rows, dtype=torch.long).reshape(-1, 2) for rows in spans]
        inputs.append(torch.from_numpy(np.concatenate(self.features)))
        return pairer(states.flatten(0, 1), *(x.to(states.device) for x in inputs))  # type: ignore[no-any-return]


class ScorerTask(Task[Example]):
    """Its score is the mean F1 of triplets and of aspects with their polarity."""

    name = "scorers"

    def __init__(
        self, width: int, features: int, train: Sequence[Corpus], development: Sequence[Example]
    ) -> None:
        super().__init__()
        self.tagger = Tagger(width, features)
        self.pairer = Pairer()
        self.development = development
        self._train = train

    def epoch(self, chance: random.Random) -> list[Example]:
        return [
            _retyped(example, chance)
            for examples, times in self._train
            for example in examples
            for _ in range(int(times + chance.random()))
        ]

    def _tag(self, vectors: Tensor, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        features = pad_sequence([torch.from_numpy(e.facts.words) for e in batch], batch_first=True)
        if self.training:  # so that the scorers still work where the parse or lexicon fails them
            features = features * (torch.rand(*features.shape[:2], 1) > 0.15)
        return self.tagger(vectors, features.to(vectors.device), lengths_of(batch, vectors))  # type: ignore[no-any-return]

    def loss(self, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
        states, logits = self._tag(vectors, batch)
        scores = logits.detach().cpu().numpy()
        wanted, weights = np.zeros_like(scores), np.zeros_like(scores)
        candidates = _Candidates()
        links: list[int | None] = []
        polarities: list[int] = []
        for row, example in enumerate(batch):
            count = len(example.words)
            targets = _span_targets(example, scores[row, :count], wanted[row], weights[row])
            chances = sigmoid(scores[row, :count])
            aspects = _with_guesses([t.aspect for t in targets], chances[..., ASPECT])
            opinions = _with_guesses([t.opinion for t in targets], chances[..., OPINION])
            pairs = candidates.add(
                example, row * states.shape[1], aspects, opinions if example.has_opinions else []
            )
            polarities += [_polarity_of(aspect, targets) for aspect in aspects]
            for aspect, opinion in pairs:
                right = (
                    t for t in targets if overlap(t.aspect, aspect) and overlap(t.opinion, opinion)
                )
                links.append(next((target.polarity for target in right), None))
        pair_logits, aspect_logits = candidates.score(self.pairer, states)

        def tensor(values: object, kind: torch.dtype = torch.float32) -> Tensor:
            return torch.as_tensor(values, dtype=kind, device=vectors.device)

        def polarity_loss(logits: Tensor, gold: list[int]) -> Tensor:
            return cross_entropy(
                logits, tensor(gold, torch.long), reduction="sum", label_smoothing=0.03
            )

        linked = tensor([link is not None for link in links])
        total = (
            binary_cross_entropy_with_logits(
                logits, tensor(wanted), tensor(weights), reduction="sum"
            )
            + 0.7 * binary_cross_entropy_with_logits(pair_logits[:, 0], linked, reduction="sum")
            + polarity_loss(pair_logits[:, 1:], [NO_POLARITY if p is None else p for p in links])
            + polarity_loss(aspect_logits, polarities)
        )
        return 5 * total / sum(len(example.words) for example in batch)

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Example]]]) -> float:
        counts: dict[str, Counter[str]] = {"triplets": Counter(), "aspects": Counter()}
        for vectors, batch in batches:
            states, logits = self._tag(vectors, batch)
            for row, example in enumerate(batch):
                chances = sigmoid(logits[row, : len(example.words)].cpu().numpy())
                aspects, opinions = (best_spans(chances[..., role]) for role in (ASPECT, OPINION))
                candidates = _Candidates()
                pairs = candidates.add(example, 0, list(aspects), list(opinions))
                links, polarities = candidates.score(self.pairer, states[row : row + 1])
                if example.has_opinions:
                    kind, gold = "triplets", {t for t in example.targets if t.aspect and t.opinion}
                    found = {
                        Target(a, o, int(link[1:].argmax()))
                        for (a, o), link in zip(pairs, links, strict=True)
                        if a and aspects[a] * opinions[o] * link[0].sigmoid() > 0.3
                    }
                else:
                    kind, gold = "aspects", set(example.targets)
                    chosen = zip(aspects, polarities.argmax(1).tolist(), strict=True)
                    found = {
                        Target(a, None, polarity) for a, polarity in chosen if aspects[a] > 0.5
                    }
                right = sum(any(_agree(t, f, example.loose) for f in found) for t in gold)
                counts[kind].update(right=2 * right, all=len(gold) + len(found))
        scores = [count["right"] / count["all"] for count in counts.values() if count["all"]]
        return sum(scores) / max(len(scores), 1)


def _agree(gold: Target, found: Target, loose: bool) -> bool:
    opinion = overlap(gold.opinion, found.opinion) if loose else gold.opinion == found.opinion
    return (
        opinion and gold.aspect == found.aspect and gold.polarity in (found.polarity, NO_POLARITY)
    )


def _retyped(example: Example, chance: random.Random) -> Example:
    case = chance.choices((None, str.lower, str.upper), (91, 7, 2))[0]
    return replace(example, words=list(map(case, example.words))) if case else example


def _span_targets(
    example: Example,
    scores: NDArray[np.float32],
    wanted: NDArray[np.float32],
    weights: NDArray[np.float32],
) -> list[Target]:
    """Fill in what each span should score and how much that counts. Return the labels as taught.

    A loose opinion phrase teaches only that some short span in it is the opinion: the one that
    the model and the lexicon favour. So all corpora train one convention.
    """
    count = len(scores)
    fits = np.arange(count)[:, None] + np.arange(LONGEST_SPAN) < count
    weights[:count, :, ASPECT] = fits * example.trust
    weights[:count, :, OPINION] = fits * example.has_opinions
    targets = []
    for target in example.targets:
        if target.opinion:
            first, last = target.opinion
            if (example.loose and last > first) or last - first >= LONGEST_SPAN:
                weights[first : last + 1] *= 0.3
                parts = [
                    (a, b) for a in range(first, last + 1) for b in range(a, min(a + 3, last + 1))
                ]
                listed = example.facts.listed
                best = max(
                    parts, key=lambda p: scores[p[0], p[1] - p[0], OPINION] + 2 * listed[p[1]]
                )
                target = target._replace(opinion=best)
        targets.append(target)
    for target in targets:
        for role, span in ((ASPECT, target.aspect), (OPINION, target.opinion)):
            if span and span[1] - span[0] < LONGEST_SPAN:
                wanted[span[0], span[1] - span[0], role] = 1
                weights[span[0], span[1] - span[0], role] = 1.3
    return targets


def _with_guesses(gold: list[Extent | None], chances: NDArray[np.float32]) -> list[Extent]:
    """The labelled spans, and the model's likeliest others, which it must learn not to link."""
    guesses = best_spans(chances)
    likeliest = sorted(guesses, key=guesses.__getitem__, reverse=True)[: len(gold) + 3]
    return sorted({*filter(None, gold), *likeliest})


def _polarity_of(aspect: Extent, targets: list[Target]) -> int:
    stated = {t.polarity for t in targets if overlap(t.aspect, aspect)} - {NO_POLARITY}
    if len(stated) > 1:
        stated.discard(POLARITIES.index("neutral"))
    return POLARITIES.index("conflict") if len(stated) > 1 else next(iter(stated), NO_POLARITY)
