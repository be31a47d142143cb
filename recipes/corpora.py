"""The English corpora, pooled so that no development or test sentence is trained on."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from more_feedback import more_feedback, rows_of

from rulekit.gold import Labelled, fingerprint, read_gold
from rulekit.gold.pooling import merge_repeats, without
from rulekit_bilstm.decoding import FINDINGS, PHRASES, TERMS

ROOT = Path(__file__).parent.parent
FOR_FUSION = ("office_products", "clothing_shoes_and_jewelry")
"""Domains of the feedback that the fusion is fitted on. Only the teacher learns their labels."""
LATE = ("airlines", "food_delivery")
"""Domains that the teacher meets, with those, in its last phase alone."""

_ASTE = ("14lap", "14res", "15res", "16res")
_NEVER = (
    "aste_v2/*/test_triplets.txt",
    "semeval2014/*Test_Gold.xml",
    "semeval2015/*_Test.xml",
    "semeval2016/*SB1_TEST*",
    "dmaste/*/test.txt",
    "dmaste/*/dev.txt",
    "oats/*/quads/dev.txt",
    "feedback/test.jsonl.gz",
)
_CASES = ("tests/opinions/*.jsonl", "benchmarks/*.jsonl")
# SemEval does not count a laptop itself as an aspect, and ACOS does.
_LAPTOPS = frozenset(
    "laptop laptops computer chromebook chromebooks machine device product unit item notebook pc "
    "macbook mac model tablet asus acer apple dell hp lenovo samsung msi c302 it this".split()
)


class Part(NamedTuple):
    """A corpus, how often it is seen in an epoch, and how far its unmarked nouns are trusted."""

    reviews: list[Labelled]
    convention: int
    times: float
    trust: float = 1.0


class Corpora:
    """``held`` is all that must not be trained on. DMASTE's beauty is for testing alone."""

    def __init__(self, data: Path) -> None:
        def read(*patterns: str) -> list[Labelled]:
            return read_gold([file for p in patterns for file in sorted(data.glob(p))], quiet=True)

        cases = [row for p in _CASES for file in sorted(ROOT.glob(p)) for row in rows_of(file)]
        never = [*read(*_NEVER), *(Labelled(case["text"], (), "cases") for case in cases)]
        semeval = without(read("semeval2014/*Train_v2.xml"), never)
        aste_dev = without(read(*(f"aste_v2/{name}/dev_triplets.txt" for name in _ASTE)), never)
        aste = read(*(f"aste_v2/{name}/train_triplets.txt" for name in _ASTE))
        paired = {fingerprint(review.text) for review in aste_dev}
        others = without(semeval, [*aste, *aste_dev])
        # SemEval has no development set. This one has as many sentences with triplets as it should.
        self.aspect_dev = [r for r in others if crc32(r.text.encode()) % 9 == 0] + [
            r for r in semeval if fingerprint(r.text) in paired and crc32(r.text.encode()) % 2
        ]
        self.triplet_dev = merge_repeats(aste_dev)
        self.feedback_dev = read("feedback/dev.jsonl.gz")
        self.held = [*never, *self.aspect_dev, *self.triplet_dev, *self.feedback_dev]
        self._feedback = without(read("feedback/train.jsonl.gz"), self.held)
        self._domains = {
            row["text"]: row["domain"]
            for split in ("train", "dev")
            for row in rows_of(data / f"feedback/{split}.jsonl.gz")
        }
        left_out = [*self.held, *self.domains([*FOR_FUSION, *LATE])]
        self.feedback = without(self._feedback, left_out)
        self.more_feedback = without(more_feedback(data), left_out)
        core = merge_repeats(without([*aste, *semeval], left_out))

        def some(reviews: list[Labelled], most: int) -> list[Labelled]:
            fresh = merge_repeats(without(reviews, [*left_out, *core]))
            return sorted(fresh, key=lambda review: crc32(review.text.encode()))[:most]

        dmaste = read("dmaste/electronics/train.txt", "dmaste/home/train.txt")
        oats = read("oats/hotels/quads/train.txt", "oats/amazon_ff/quads/train.txt")
        self.by_people = [
            Part([review for review in core if review.has_opinions], TERMS, 0.8),
            Part([review for review in core if not review.has_opinions], TERMS, 0.4),
            Part(some(list(map(_unname, read("acos_laptop/*train.tsv"))), 1200), TERMS, 0.25, 0.3),
            Part(some(read("mams_atsa/train.xml"), 1200), TERMS, 0.2, 0.7),
            Part(some(dmaste, 2500), PHRASES, 0.2, 0.7),
            Part(some(_marked(oats), 2000), PHRASES, 0.2, 0.4),
        ]

    def domains(self, names: Collection[str]) -> list[Labelled]:
        """The training reviews of some domains of the feedback."""
        return [review for review in self._feedback if self._domains[review.text] in names]

    def without_fusion(self) -> list[Labelled]:
        """All the reviews that are labelled by the guide, but for those of ``FOR_FUSION``."""
        return [*self.feedback, *self.more_feedback, *self.domains(LATE)]

    def parts(self, feedback: float, more: float, left_out: float) -> list[Part]:
        """All the training data, given how often each part of the feedback is seen in an epoch."""
        own = (self.feedback, self.more_feedback, self.domains([*FOR_FUSION, *LATE]))
        times = (feedback, more, left_out)
        return [Part(r, FINDINGS, t) for r, t in zip(own, times, strict=True) if t] + self.by_people


def _marked(reviews: list[Labelled]) -> list[Labelled]:
    """OATS leaves many plain opinions unmarked, so its empty lines teach nothing."""
    return [review for review in reviews if review.labels and not review.misaligned]


def _unname(review: Labelled) -> Labelled:
    labels = [
        label._replace(aspect=None)
        if label.aspect and review.text[slice(*label.aspect)] in _LAPTOPS
        else label
        for label in review.labels
    ]
    return replace(review, labels=tuple(label for label in labels if label.aspect or label.opinion))
