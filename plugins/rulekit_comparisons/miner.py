"""The three steps: is the sentence comparative, what are its elements, and which side wins."""

from __future__ import annotations

import struct
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice, product
from typing import Any, cast

import numpy as np
import pycrfsuite

from rulekit import RulekitError
from rulekit.api.models import Floats, Linear, Model, softmax
from rulekit.api.rules import View
from rulekit.graph import ROLES, ComparisonType, Direction, Evidence, Graph, Relation, Span
from rulekit_comparisons.features import Item, Sentence, pooled
from rulekit_comparisons.patterns import Patterns
from rulekit_comparisons.preference import directed, read

EVIDENCE = Evidence("model", "comparatives")
NONE = "non-comparative"
WORD = "word"
_WORTH_TAGGING = 0.12
_LEAST_CONFIDENCE = 0.42
_LEAST_CHANCE = {WORD: 0.6, **dict.fromkeys(ROLES, 0.25)}
_LONGEST_SPAN = 12
_MOST_WORDS, _MOST_A_WORD = 8, 12
_LEAST_TAGGED = 0.1


def sentences_of(
    graph: Graph, patterns: Patterns, layer: str | None, wanted: Container[range] | None = None
) -> list[Sentence]:
    """A graph's sentences, or those that are ``wanted``, with the word vectors in ``layer``."""
    vectors = graph.vectors[layer].values if layer else np.zeros((len(graph), 0), np.float32)
    return [
        Sentence(graph, words, matched, vectors[words.start : words.stop])
        for words, matched in patterns.match(graph).items()
        if wanted is None or words in wanted
    ]


def with_probe(items: list[Item], probe: Linear, vectors: Floats) -> list[Item]:
    """Give a CRF the word vectors, as what a linear probe makes of each word's."""
    if vectors.shape[1]:
        chances = softmax(probe.logits(vector=vectors))
        scaled = np.log(chances + 0.01) / 3 + 1
        for item, values in zip(items, scaled.tolist(), strict=True):
            item.update(zip(probe.labels, values, strict=True))
    return items


def _names_nothing(graph: Graph, span: Span) -> bool:
    """Whether a span is "I" or "you", which no review compares, or is cut off at "of the"."""
    feats, last = graph.feats[span.head].split("|"), span.stop - 1
    speaker = ("Person=1" in feats or "Person=2" in feats) and "Poss=Yes" not in feats
    cut_off = graph.upos[last] in ("DET", "ADP", "CCONJ") and graph.head[last] > last > span.start
    return cut_off or (speaker and graph.upos[span.head] == "PRON")


def _check_whole(stored: bytes) -> None:
    """CRFsuite trusts the size and offsets in a file's header, and crashes if they are wrong."""
    size, *offsets = struct.unpack_from("<4xI20x5I", stored)
    parts = b"".join(stored[offset : offset + 4] for offset in offsets)
    if size != len(stored) or parts != b"FEATCQDBCQDBLFRFAFRF":
        raise ValueError("the header does not fit the file")


@dataclass(frozen=True)
class Tagger:
    """A CRF over BIO tags, with its probe."""

    crf: Any
    probe: Linear
    stored: bytes = field(repr=False)
    """CRFsuite reads these bytes where they lie, so they must live as long as it does."""

    @classmethod
    def load(cls, model: Model, name: str) -> Tagger:
        crf, file = pycrfsuite.Tagger(), model.file(f"{name}.crfsuite")
        stored = file.read_bytes()  # on Windows, CRFsuite cannot open a path that is not ASCII
        try:
            _check_whole(stored)
            crf.open_inmemory(stored)
        except (ValueError, struct.error) as error:
            raise RulekitError(f"{file} is damaged. Copy or train the model again.") from error
        return cls(crf, Linear.load(model, name), stored)

    def spans(
        self, sentence: Sentence, items: list[Item], vectors: Floats
    ) -> dict[str, list[tuple[float, Span]]]:
        """Each kind's spans with their chances, likeliest first.

        The best sequence drops whatever is less likely than not, so a span starts at any word
        that may open one, and runs on while that is likely given that it does.
        """
        crf, count, first = self.crf, len(items), sentence.words.start
        crf.set(with_probe(items, self.probe, vectors))
        labels, found = crf.labels(), {}
        for kind in (label[2:] for label in labels if label.startswith("B-")):
            opens = [crf.marginal(f"B-{kind}", at) for at in range(count)]
            inner = f"I-{kind}" in labels
            goes = [crf.marginal(f"I-{kind}", at) if inner else 0.0 for at in range(count)]
            inside = [a + b for a, b in zip(opens, goes, strict=True)]
            taken: set[int] = set()
            spans: list[tuple[float, Span]] = []
            for peak in sorted(range(count), key=inside.__getitem__, reverse=True):
                if spans and inside[peak] < _LEAST_CHANCE[kind]:
                    break
                start, stop = peak, peak + 1
                while start > 0 and goes[start] > opens[start] and peak - start < _LONGEST_SPAN:
                    start -= 1
                while stop < count and goes[stop] > inside[peak] / 2:
                    stop += 1
                if taken.isdisjoint(range(start, stop)):
                    taken.update(range(start, stop))
                    spans.append((inside[peak], sentence.graph.span(first + start, first + stop)))
            found[kind] = spans
        return found


class Miner:
    """The parts after the classifier are large, and are read when a sentence first gets to them."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.classifier = Linear.load(model, "sentences")

    @cached_property
    def words(self) -> Tagger:
        return Tagger.load(self._model, "words")

    @cached_property
    def roles(self) -> Tagger:
        return Tagger.load(self._model, "roles")

    @cached_property
    def verdicts(self) -> Linear:
        return Linear.load(self._model, "verdicts")

    def promising(self, vectors: Floats, sentences: Sequence[range]) -> Iterator[range]:
        """The sentences that would be worth tagging by their words' vectors alone."""
        chances = softmax(self.classifier.logits(vector=pooled(vectors, sentences)))
        plain = chances[:, self.classifier.labels.index(NONE)]
        return compress(sentences, (plain <= 1 - _WORTH_TAGGING).tolist())

    def mine(self, sentence: Sentence, view: View) -> Iterator[Relation]:
        """The comparisons in a sentence. ``view`` has the run's lexicons."""
        chance = 1 - self.classifier.chances(*sentence.summary()).get(NONE, 0.0)
        if chance >= _WORTH_TAGGING:
            for relation in self.relations(sentence, chance):
                yield self.judge(sentence, view, relation)

    def relations(self, sentence: Sentence, chance: float) -> Iterator[Relation]:
        """One for each choice of subject, object and feature that a comparing word has."""
        words = self.words.spans(sentence, sentence.word_items(), sentence.vectors).get(WORD, [])
        for tagged, word in words[:_MOST_WORDS]:
            confidence = 0.6 * chance + 0.4 * tagged
            if confidence < _LEAST_CONFIDENCE or tagged < _LEAST_TAGGED:
                continue
            found = self.roles.spans(
                sentence, sentence.role_items(word), sentence.role_vectors(word)
            )
            ranked = sorted(
                ((p, role, span) for role in found for p, span in found[role]), key=lambda x: -x[0]
            )
            taken = [word]
            roles: dict[str, list[Any]] = {role: [] for role in ROLES}
            for likely, role, span in ranked:
                least = 0.5 if roles[role] else _LEAST_CHANCE[role]
                free = not (any(map(span.overlaps, taken)) or _names_nothing(sentence.graph, span))
                if likely >= least and free:
                    roles[role].append(span)
                    taken.append(span)
            choices = product(*(spans or [None] for spans in roles.values()))
            for subject, other, feature in islice(choices, _MOST_A_WORD):
                said = (EVIDENCE,), round(confidence, 3)
                yield Relation(word, subject, other, feature, "non-equative", None, *said)

    def judge(self, sentence: Sentence, view: View, relation: Relation) -> Relation:
        """Give a relation its type and direction. A lexicon's sign says who wins."""
        reading = read(view, relation)
        chances = self.verdicts.chances(*sentence.verdict_features(relation, reading))
        kind, direction = max(chances, key=chances.__getitem__).split()
        matched = (r for r in sentence.matched.relations if r.word.overlaps(relation.word))
        if any(r.type == "equative" for r in matched):
            if not reading.negated:
                kind, direction = "equative", "equal"
            elif direction == "equal":  # "not as cheap as" is no tie
                kind, direction = "non-equative", "different"
        judged = replace(relation, type=cast("ComparisonType", kind))
        ranks = direction in ("better", "worse") or (reading.firm and direction == "different")
        if reading.level or reading.scaled or (reading.sign and ranks):
            judged = directed(judged, reading)
            return replace(judged, evidence=(*reading.evidence, EVIDENCE))
        return replace(judged, direction=cast("Direction", direction))
