"""The English corpora, pooled so that no development or test sentence is trained on."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from contrasts import contrasts

from rulekit.gold import Gold, Labelled, fingerprint, read_gold
from rulekit.gold.pooling import merge_repeats, without
from rulekit.lexicon import Lexicons

_ASTE = ("14lap", "14res", "15res", "16res")
_TESTS = (
    "aste_v2/*/test_triplets.txt",
    "semeval2014/*Test_Gold.xml",
    "semeval2015/*_Test.xml",
    "semeval2016/*SB1_TEST*",
    "dmaste/*/test.txt",
)
# SemEval does not count a laptop itself as an aspect, and ACOS does.
_LAPTOPS = frozenset(
    "laptop laptops computer chromebook chromebooks machine device product unit item notebook pc "
    "macbook mac model tablet asus acer apple dell hp lenovo samsung msi c302 it this".split()
)


class Part(NamedTuple):
    """A corpus, how often it is seen in an epoch, and how far its unmarked nouns are trusted."""

    reviews: list[Labelled]
    times: float
    trust: float = 1.0


class Corpora:
    """Fashion and courses are kept for fitting the fusion, and beauty for testing alone."""

    def __init__(self, data: Path, lexicons: Lexicons, banned: list[Labelled]) -> None:
        def read(*patterns: str) -> list[Labelled]:
            return read_gold([file for p in patterns for file in sorted(data.glob(p))], quiet=True)

        tests = [*read(*_TESTS), *banned]
        semeval = without(read("semeval2014/*Train_v2.xml"), tests)
        aste_dev = without(read(*(f"aste_v2/{name}/dev_triplets.txt" for name in _ASTE)), tests)
        aste = read(*(f"aste_v2/{name}/train_triplets.txt" for name in _ASTE))
        paired = {fingerprint(review.text) for review in aste_dev}
        others = without(semeval, [*aste, *aste_dev])
        # SemEval has no development set. This one has as many sentences with triplets as it should.
        self.aspect_dev = [r for r in others if crc32(r.text.encode()) % 9 == 0] + [
            r for r in semeval if fingerprint(r.text) in paired and crc32(r.text.encode()) % 2
        ]
        self.triplet_dev = merge_repeats(aste_dev)
        self.unseen = without(read("dmaste/fashion/train.txt", "dmaste/fashion/dev.txt"), tests)
        self.unseen += _marked(read("oats/coursera/quads/dev.txt"))
        held = [*tests, *self.aspect_dev, *self.triplet_dev, *read("dmaste/*/dev.txt")]
        core = merge_repeats(without([*aste, *semeval], held))
        held += core

        def part(reviews: list[Labelled], times: float, trust: float = 1.0) -> Part:
            return Part(merge_repeats(without(reviews, held)), times, trust)

        oats = read("oats/hotels/quads/train.txt", "oats/amazon_ff/quads/train.txt")
        self.parts = [
            Part([review for review in core if review.has_opinions], 1.7),
            Part([review for review in core if not review.has_opinions], 0.8),
            part(read("dmaste/electronics/train.txt", "dmaste/home/train.txt"), 0.4, 0.7),
            part(list(map(_unname, read("acos_laptop/*train.tsv"))), 0.45, 0.3),
            part(_marked(oats), 0.2, 0.4),
            part(read("mams_atsa/train.xml"), 0.2, 0.7),
            part(contrasts(lexicons, 120), 0.18),
        ]


def _marked(reviews: list[Labelled]) -> list[Labelled]:
    """OATS leaves many plain opinions unmarked, so its empty lines teach nothing."""
    return [review for review in reviews if review.labels and not review.misaligned]


def _unname(review: Labelled) -> Labelled:
    labels = [
        Gold(None, *label[1:])
        if label.aspect and review.text[slice(*label.aspect)] in _LAPTOPS
        else label
        for label in review.labels
    ]
    return replace(review, labels=tuple(label for label in labels if label.aspect or label.opinion))
