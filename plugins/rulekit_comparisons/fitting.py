"""Fitting the miner's parts to examples."""

from collections.abc import Iterable, Sequence
from contextlib import chdir

import numpy as np
import pycrfsuite

from rulekit import RulekitError
from rulekit.api.models import Floats, Model
from rulekit.api.regression import fit_linear
from rulekit.graph import ROLES, Span
from rulekit_comparisons.examples import Example, sided
from rulekit_comparisons.features import Item
from rulekit_comparisons.miner import NONE, WORD, Miner, with_probe
from rulekit_comparisons.preference import read

Sequences = list[tuple[list[Item], Floats, list[str]]]
_CRF = {"c1": 0.05, "c2": 6.0, "max_iterations": 80}
_PROBE_COST = 0.005
_PLAIN_SHARE = 4
"""The CRF of comparing words sees one in so many of the sentences that have none."""


def fit_miner(examples: Sequence[Example], model: Model, method: str) -> Miner:
    """Fit all parts, and write them into the model's folder."""
    # Loosely labelled corpora teach the CRFs only if there is nothing better.
    tagged = [e for e in examples if e.relations and e.exact] or [
        e for e in examples if e.relations
    ]
    if not tagged:
        raise RulekitError("the training data marks no comparing word.")
    named, vectors = zip(*(example.sentence.summary() for example in examples), strict=True)
    kinds = [example.type for example in examples]
    rarity = np.clip(kinds.count(NONE) / max(len(kinds) - kinds.count(NONE), 1), 1, 4) ** 0.75
    weights = [1.0 if kind == NONE else rarity for kind in kinds]
    classifier = fit_linear(
        kinds, named, np.stack(vectors), method=method, cost=0.3, weights=weights
    )
    classifier.save(model, "sentences")
    plain = [example for example in examples if example.type == NONE]
    plain = plain[:: max(1, len(plain) // len(tagged))][::_PLAIN_SHARE]
    _fit_tagger(_word_sequences([*tagged, *plain]), model, "words")
    _fit_tagger(_role_sequences(tagged), model, "roles")
    miner = Miner(model)
    judged = [(example, relation) for example in tagged for relation in example.relations]
    for example in examples:
        found = miner.relations(example.sentence, 1.0) if example.pair else ()
        judged += [(example, r) for relation in found if (r := sided(example, relation))][:1]
    named, vectors = zip(
        *(e.sentence.verdict_features(r, read(e.view, r)) for e, r in judged), strict=True
    )
    verdicts = fit_linear(
        [f"{r.type} {r.direction}" for _, r in judged], named, np.stack(vectors), least=1
    )
    verdicts.save(model, "verdicts")
    return miner


def _tags(words: range, spans: Iterable[tuple[str, Span | None]]) -> list[str]:
    tags = ["O"] * len(words)
    for kind, span in spans:
        places = slice(span.start - words.start, span.stop - words.start) if span else slice(0)
        if span and set(tags[places]) == {"O"}:
            tags[places] = [f"B-{kind}", *[f"I-{kind}"] * (span.stop - span.start - 1)]
    return tags


def _word_sequences(examples: Iterable[Example]) -> Sequences:
    return [
        (
            example.sentence.word_items(),
            example.sentence.vectors,
            _tags(example.sentence.words, ((WORD, r.word) for r in example.relations)),
        )
        for example in examples
    ]


def _role_sequences(examples: Iterable[Example]) -> Sequences:
    sequences = []
    for example in examples:
        sentence = example.sentence
        for word in dict.fromkeys(relation.word for relation in example.relations):
            own = [relation for relation in example.relations if relation.word == word]
            spans = (pair for r in own for pair in zip(ROLES, r.roles(), strict=True))
            items, vectors = sentence.role_items(word), sentence.role_vectors(word)
            sequences.append((items, vectors, _tags(sentence.words, spans)))
    return sequences


def _fit_tagger(sequences: Sequences, model: Model, name: str) -> None:
    tags = [tag for _, _, row in sequences for tag in row]
    probe = fit_linear(tags, None, np.concatenate([v for _, v, _ in sequences]), cost=_PROBE_COST)
    probe.save(model, name)
    trainer = pycrfsuite.Trainer("lbfgs", _CRF, verbose=False)
    for items, vectors, row in sequences:
        trainer.append(with_probe(items, probe, vectors), row)
    with chdir(model.folder):  # on Windows, CRFsuite cannot open a path that is not ASCII
        trainer.train(f"{name}.crfsuite")
