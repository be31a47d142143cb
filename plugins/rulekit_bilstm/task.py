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

from rulekit.api.models import Floats
from rulekit.api.networks import Task, lengths_of
from rulekit.graph import POLARITIES
from rulekit_bilstm.decoding import (
    ASPECT,
    FINDINGS,
    LONGEST_SPAN,
    OPINION,
    best_spans,
    overlap,
    sigmoid,
)
from rulekit_bilstm.examples import UNLABELLED, Example, Target
from rulekit_bilstm.features import Extent, Pair
from rulekit_bilstm.gist import Gist
from rulekit_bilstm.network import Pairer, Tagger
from rulekit_bilstm.senses import FIRST_TOPIC, Senses

Corpus = tuple[Sequence[Example], float]
"""Examples, and how many times each is seen in an epoch on average."""
_LEAST_GUESS = 0.04


@dataclass
class _Candidates:
    """The spans and pairs of a whole batch, as the pair scorer takes them."""

    aspects: list[Extent] = field(default_factory=list)
    opinions: list[Extent] = field(default_factory=list)
    pairs: list[tuple[int, int]] = field(default_factory=list)
    features: list[NDArray[np.int64]] = field(default_factory=list)
    conventions: list[int] = field(default_factory=list)

    def add(
        self, example: Example, offset: int, aspects: list[Extent], opinions: list[Extent]
    ) -> list[Pair]:
        numbers = [0, *range(len(self.aspects) + 1, len(self.aspects) + len(aspects) + 1)]
        indexes = range(len(self.opinions), len(self.opinions) + len(opinions))
        pairs = [(aspect, opinion) for aspect in (None, *aspects) for opinion in opinions]
        self.pairs += [(number, index) for number in numbers for index in indexes]
        self.features.append(example.facts.pairs(pairs))
        self.conventions += [example.convention or FINDINGS] * len(pairs)
        self.aspects += [(first + offset, last + offset) for first, last in aspects]
        self.opinions += [(first + offset, last + offset) for first, last in opinions]
        return pairs

    def score(self, pairer: Pairer, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        spans = (self.aspects, self.opinions, self.pairs)
        inputs = [torch.tensor(rows, dtype=torch.long).reshape(-1, 2) for rows in spans]
        inputs.append(torch.from_numpy(np.concatenate(self.features)))
        inputs.append(torch.tensor(self.conventions, dtype=torch.long))
        return pairer(states.flatten(0, 1), *(x.to(states.device) for x in inputs))  # type: ignore[no-any-return]


class ScorerTask(Task[Example]):
    """Its score is the mean F1 of what the development data labels.

    That may be aspects with their polarity, or opinions with their polarity, aspect and topic.
    """

    name = "scorers"
    gist: Gist | None = None
    """It stays as it is, and the scorers learn what to add to its view of the topics."""

    def __init__(
        self,
        width: int,
        features: int,
        train: Sequence[Corpus],
        development: Sequence[Example],
        known: Senses | None = None,
    ) -> None:
        """``known`` are the senses of the model that training starts from.

        Its topics are kept beside those of the labels, unless the labels use none of them.
        """
        super().__init__()
        known = known or Senses()
        targets = [target for part, _ in train for example in part for target in example.targets]
        topics = {target.topic for target in targets if target.topic}
        if not topics or not topics.isdisjoint(known.topics):
            topics.update(known.topics)
        self.topics = sorted(topics)
        self.senses = Senses(
            known.kinds or any(target.kind != UNLABELLED for target in targets),
            known.rivals or any(target.other for target in targets),
            self.topics,
        )
        self.tagger = Tagger(width, features)
        self.pairer = Pairer(len(self.topics))
        self.development = development
        self.corpora = train

    def epoch(self, chance: random.Random) -> list[Example]:
        return [
            _retyped(example, chance)
            for examples, times in self.corpora
            for example in examples
            for _ in range(int(times + chance.random()))
        ]

    def _tag(self, vectors: Tensor, batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
        features = pad_sequence([torch.from_numpy(e.facts.words) for e in batch], batch_first=True)
        if self.training:  # so that the scorers still work where the parse or lexicon fails them
            features = features * (torch.rand(*features.shape[:2], 1) > 0.15)
        return self.tagger(vectors, features.to(vectors.device), lengths_of(batch, vectors))  # type: ignore[no-any-return]

    def loss(self, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
        states, spans, words = self._tag(vectors, batch)
        scores = spans.detach().cpu().numpy()
        wanted, weights = np.zeros_like(scores), np.zeros_like(scores)
        inside = np.zeros(words.shape, np.float32)
        candidates = _Candidates()
        links: list[Target | None] = []
        polarities: list[int] = []
        hints = []
        for row, example in enumerate(batch):
            targets = example.targets
            _span_targets(example, wanted[row], weights[row], inside[row])
            chances = sigmoid(
                scores[row, : len(example.words), ..., example.convention or FINDINGS]
            )
            aspects = _with_guesses([t.aspect for t in targets], chances[..., ASPECT])
            opinions = _with_guesses([t.opinion for t in targets], chances[..., OPINION])
            pairs = candidates.add(
                example, row * states.shape[1], aspects, opinions if example.has_opinions else []
            )
            polarities += [_polarity_of(aspect, targets) for aspect in aspects]
            hints.append(self.hints(example, pairs))
            for aspect, opinion in pairs:
                right = (
                    t for t in targets if overlap(t.aspect, aspect) and overlap(t.opinion, opinion)
                )
                links.append(next(right, None))
        pair_logits, aspect_logits, senses = candidates.score(self.pairer, states)
        senses = senses + torch.cat(hints).to(senses)
        total = (
            _yes_or_no(spans, wanted, weights)
            + 0.3 * _yes_or_no(words, inside, weights[:, :, 0].clip(max=1))
            + 0.7 * _yes_or_no(pair_logits[:, 0], [link is not None for link in links])
            + _one_of(pair_logits[:, 1:], [t.polarity if t else UNLABELLED for t in links])
            + 0.6 * _one_of(aspect_logits, polarities)
            + self._sense_loss(senses, links)
        )
        return 3 * total / sum(len(example.words) for example in batch)

    def hints(self, example: Example, pairs: list[Pair]) -> Tensor:
        """What the gist adds to the logits of each pair's sense."""
        hints = np.zeros((len(pairs), FIRST_TOPIC + len(self.topics)), np.float32)
        if self.gist:
            hints[:, FIRST_TOPIC:] = self.gist.logits(example.words, pairs, self.topics)
        return torch.from_numpy(hints)

    def _sense_loss(self, logits: Tensor, links: list[Target | None]) -> Tensor:
        linked = [target for target in links if target]
        logits = logits[[row for row, target in enumerate(links) if target]]
        rivals = [bool(t.other) for t in linked], [t.other is not None for t in linked]
        loss = _yes_or_no(logits[:, 0], *rivals)
        loss += 0.5 * _one_of(logits[:, 1:FIRST_TOPIC], [t.kind for t in linked])
        if self.topics:
            topics = [self.topics.index(t.topic) if t.topic else UNLABELLED for t in linked]
            loss += _one_of(logits[:, FIRST_TOPIC:], topics)
        return loss

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Example]]]) -> float:
        right: Counter[str] = Counter()
        counted: Counter[str] = Counter()
        for vectors, batch in batches:
            states, logits, _ = self._tag(vectors, batch)
            for row, example in enumerate(batch):
                own = logits[row, : len(example.words), ..., example.convention or FINDINGS]
                found = self._found(example, states[row : row + 1], sigmoid(own.cpu().numpy()))
                gold = [t for t in example.targets if t.opinion or not example.has_opinions]
                measures = ["opinion", "pair"] if example.has_opinions else ["aspect"]
                for measure in measures + ["topic"] * any(t.topic for t in gold):
                    right[measure] += sum(any(_agree(t, f, measure) for f in found) for t in gold)
                    counted[measure] += len(gold) + len(found)
        scores = [2 * right[measure] / count for measure, count in counted.items() if count]
        return sum(scores) / max(len(scores), 1)

    def _found(self, example: Example, states: Tensor, chances: Floats) -> list[Target]:
        aspects, opinions = (best_spans(chances[..., role]) for role in (ASPECT, OPINION))
        candidates = _Candidates()
        pairs = candidates.add(example, 0, list(aspects), list(opinions))
        links, polarities, senses = candidates.score(self.pairer, states)
        if not example.has_opinions:
            chosen = zip(aspects, polarities.argmax(1).tolist(), strict=True)
            return [Target(a, None, polarity) for a, polarity in chosen if aspects[a] > 0.5]
        best, senses = {}, senses + self.hints(example, pairs).to(senses)
        for row in links[:, 0].argsort().tolist():
            aspect, opinion = pairs[row]
            topic = self.topics[int(senses[row, FIRST_TOPIC:].argmax())] if self.topics else None
            best[opinion] = Target(aspect, opinion, int(links[row, 1:].argmax()), topic=topic)
        return [target for opinion, target in best.items() if opinions[opinion] > 0.25]


def _yes_or_no(logits: Tensor, wanted: object, weights: object = 1) -> Tensor:
    targets, counts = (torch.as_tensor(values).to(logits) for values in (wanted, weights))
    return binary_cross_entropy_with_logits(logits, targets, counts, reduction="sum")


def _one_of(logits: Tensor, gold: list[int]) -> Tensor:
    wanted = torch.as_tensor(gold, dtype=torch.long, device=logits.device)
    return cross_entropy(logits, wanted, reduction="sum", label_smoothing=0.03)


def _agree(gold: Target, found: Target, measure: str) -> bool:
    also = {
        "opinion": True,
        "pair": overlap(gold.aspect, found.aspect),
        "aspect": gold.aspect == found.aspect,
        "topic": gold.topic == found.topic,
    }
    said = overlap(gold.opinion, found.opinion) and gold.polarity in (found.polarity, UNLABELLED)
    return said and also[measure]


def _retyped(example: Example, chance: random.Random) -> Example:
    case = chance.choices((None, str.lower, str.upper), (91, 7, 2))[0]
    return replace(example, words=list(map(case, example.words))) if case else example


def _span_targets(example: Example, wanted: Floats, weights: Floats, inside: Floats) -> None:
    """Fill in what each span and word should score, and how much a span counts."""
    count = len(example.words)
    taught = slice(None) if example.convention is None else example.convention
    fits = np.arange(count)[:, None] + np.arange(LONGEST_SPAN) < count
    for role, weight in ((ASPECT, example.trust), (OPINION, float(example.has_opinions))):
        weights[:count, :, role, taught].T[:] = fits.T * weight
        for span in filter(None, (target[:2][role] for target in example.targets)):
            first, extra = span[0], min(span[1] - span[0], LONGEST_SPAN - 1)
            wanted[first, extra, role, taught] = 1
            weights[first, extra, role, taught] = 1.3
            inside[first : span[1] + 1, role, taught] = 1


def _with_guesses(gold: list[Extent | None], chances: Floats) -> list[Extent]:
    """The labelled spans, and the model's likeliest others, which it must learn not to link."""
    guesses = best_spans(chances, _LEAST_GUESS)
    likeliest = sorted(guesses, key=guesses.__getitem__, reverse=True)[: len(gold) + 3]
    return sorted({*filter(None, gold), *likeliest})


def _polarity_of(aspect: Extent, targets: list[Target]) -> int:
    stated = {t.polarity for t in targets if overlap(t.aspect, aspect)} - {UNLABELLED}
    if len(stated) > 1:
        stated.discard(POLARITIES.index("neutral"))
    return POLARITIES.index("conflict") if len(stated) > 1 else next(iter(stated), UNLABELLED)
