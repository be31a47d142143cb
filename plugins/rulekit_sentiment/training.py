"""Training the voters, and choosing on development data how to count their votes."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import torch

from rulekit import RulekitError
from rulekit.api.files import Paths, as_paths, input_files
from rulekit.api.gold import LABEL_NAMES, LabelScores, read_column
from rulekit.api.messages import say
from rulekit.api.models import Bag, Floats, Model, softmax
from rulekit.api.training import hold_out, split_files, training_into
from rulekit_sentiment import KIND
from rulekit_sentiment.counting import fit_bayes, fit_perceptrons
from rulekit_sentiment.networks import fit_bilstm, fit_encoder
from rulekit_sentiment.text import words_of
from rulekit_sentiment.vote import FILE, Vote
from rulekit_sentiment.voters import LOADERS, Text

PAPER_VOTERS = ("bilstm", "bayes", "mlp")
_MOST_LABELS = 50
_MOST_WORDS = 3_000_000


def train_sentiment(
    data: Paths,
    output: Path | str,
    *,
    dev: Paths = (),
    lang: str = "en",
    text_column: str | None = None,
    label_column: str | None = None,
    voting: str = "soft",
    encoder: str | None = None,
    epochs: int = 8,
) -> dict[str, float]:
    """Train the classifier, write a folder for ``--model``, and return weighted F1 on dev data."""
    files = split_files(as_paths(data), as_paths(dev), input_files)
    read = (read_column(part, LABEL_NAMES, text_column, label_column) for part in files)
    train, development = hold_out(next(read), next(read), lambda row: row[0])
    train, development = _sample(train, _MOST_WORDS), _sample(development, _MOST_WORDS // 10)
    names = _label_names([label for _, label in train])
    numbers = {name.casefold(): number for number, name in enumerate(names)}
    labels = [numbers[label.casefold()] for _, label in train]
    development = [row for row in development if row[1].casefold() in numbers] or train
    with training_into(Path(output)) as work:
        torch.manual_seed(1)
        model = Model(work.staging, KIND, lang, splitter="words")
        texts = [words_of(text) for text, _ in train]
        say(f"Training on {len(texts):,} texts with {len(names)} labels.")
        fit_bayes(texts, labels, names, model)
        fit_perceptrons(texts, labels, model)
        bag = Bag.load(model)
        seen, held = (
            [(Text(text, bag), numbers[label.casefold()]) for text, label in part]
            for part in (train, development)
        )
        fit_bilstm(seen, held, model, work.checkpoint, epochs)
        if encoder:
            fit_encoder(seen, held, model, work.checkpoint.with_stem("encoder"), encoder)
        voters = {n: load(model, n) for n, load in LOADERS.items() if encoder or n != "encoder"}
        logits = {name: np.stack([vote(text) for text, _ in held]) for name, vote in voters.items()}
        gold = [label for _, label in held]
        votes = {name: Vote(names, [name], False, []) for name in voters}
        votes["hard"] = Vote(names, list(PAPER_VOTERS), False, [])
        votes["soft"] = _best_soft_vote(names, logits, gold, np.bincount(labels) / len(labels))
        scores = {name: weighted_f1(vote, logits, gold) for name, vote in votes.items()}
        say(
            "Weighted F1 on development data: "
            + ", ".join(f"{n} {s:.3f}" for n, s in scores.items())
        )
        model.write_json(FILE, asdict(votes[voting]))
        model.save()
    say(f"Wrote {output}. Use it with --model {output}.")
    return scores


def _sample(rows: list[tuple[str, str]], most_words: int) -> list[tuple[str, str]]:
    """Every n-gram is counted in memory, so very much text is sampled."""
    words = sum(len(text.split()) for text, _ in rows)
    if words <= most_words:
        return rows
    kept = random.Random(1).sample(rows, len(rows) * most_words // words)
    say(f"Using a random {len(kept):,} of {len(rows):,} texts, which is {most_words:,} words.")
    return kept


def _label_names(labels: Sequence[str]) -> list[str]:
    """Each label in its most usual letter case."""
    usual: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        usual.setdefault(label.casefold(), label)
    if not 2 <= len(usual) <= _MOST_LABELS:
        raise RulekitError(
            f"the label column has {len(usual):,} distinct value(s), and a classifier needs 2 to "
            f"{_MOST_LABELS}. Check --label-column."
        )
    return sorted(usual.values())


def weighted_f1(vote: Vote, logits: Mapping[str, Floats], gold: Sequence[int]) -> float:
    found = vote.decide(logits)[0].tolist()
    return LabelScores.of(list(map(str, found)), list(map(str, gold))).weighted_f1


def _best_soft_vote(
    names: list[str], logits: Mapping[str, Floats], gold: Sequence[int], shares: Any
) -> Vote:
    """Choose members by likelihood, which is less noisy than F1, and then the boosts by F1."""

    def likelihood(members: tuple[str, ...]) -> float:
        mean = np.mean([softmax(logits[member]) for member in members], axis=0)
        return float(np.log(mean[range(len(gold)), gold] + 1e-6).mean())

    teams = (team for size in range(2, len(logits) + 1) for team in combinations(logits, size))
    members = list(max(teams, key=likelihood))
    votes = [
        Vote(names, members, True, (shares ** (-step / 10)).round(3).tolist()) for step in range(9)
    ]
    smooth = np.convolve(
        np.pad([weighted_f1(v, logits, gold) for v in votes], 1, "edge"), [1, 2, 1], "valid"
    )
    return votes[int(smooth.argmax())]
