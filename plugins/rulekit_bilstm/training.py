"""Training the scorers on a user's labels."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from rulekit import Context, Pipeline, RulekitError
from rulekit.api.files import Paths, as_paths
from rulekit.api.gold import Gold, Labelled, gold_files, merge_repeats, read_gold, without
from rulekit.api.messages import say
from rulekit.api.models import Model, Pieces
from rulekit.api.networks import MULTILINGUAL, FrozenEncoder, Schedule, TunedEncoder, fit
from rulekit.api.text import likeliest_language
from rulekit.api.training import FUSION_FILE as FILE
from rulekit.api.training import (
    Weights,
    Workplace,
    fit_fusion,
    hold_out,
    split_files,
    training_context,
    training_into,
)
from rulekit_bilstm import KINDS
from rulekit_bilstm.examples import Example, examples
from rulekit_bilstm.features import FOLDER, Features, reads_syntax
from rulekit_bilstm.saving import freeze_features, save_scorers, start_from
from rulekit_bilstm.senses import Senses
from rulekit_bilstm.task import ScorerTask

_ENOUGH_TO_TUNE = 2000
"""With so many labelled texts, a tuned encoder does better than the bundled multilingual one."""
_STATIC = ("embeddings", "dictionary", "wordnet", "train_lang", "tags", "architecture", "translate")


def train_scorers(
    data: Paths,
    output: Path | str,
    *,
    kind: str = "triplets",
    dev: Paths = (),
    encoder: str | None = None,
    epochs: int | None = None,
    **settings: Any,
) -> dict[str, float]:
    """Train the scorers, refit the fusion, write a folder for ``--model``, and return dev scores.

    Without ``encoder``, training goes on from the scorers in force and leaves their encoder as it
    is; where there are none, it fine-tunes a multilingual one. With ``embeddings`` it reads static
    vectors, and takes the fields of ``StaticOptions``. The other keywords are ``rulekit.load``'s.
    """
    static = {name: settings.pop(name) for name in _STATIC if name in settings}
    if static and (encoder or kind != "aspects" or "embeddings" not in static):
        raise RulekitError(
            "--dictionary, --wordnet, --train-lang, --tags, --architecture and --no-translate go "
            "with --embeddings, which is for 'train aspects' without --encoder."
        )
    context = training_context("words" if static else None, **settings)
    reviews = _read(as_paths(data), as_paths(dev), kind)
    with training_into(Path(output)) as work:
        torch.manual_seed(1)
        lang = context.settings.lang
        if static:
            from rulekit_bilstm.static.training import StaticOptions, train_static

            scores = train_static(context, reviews, work, StaticOptions(**static), epochs or 15)
            model = Model(work.staging, kind, lang, None, "words")
        else:
            scores, model = _on_encoder(context, reviews, work, kind, encoder, epochs)
        model.save()
        trained = replace(context.settings, model=(model.folder, *context.settings.model))
        foreign = static.get("train_lang", lang) != lang
        # The multilingual model's weights distrust an aspect alone, which these labels ask for.
        prior = Weights() if model.kind == "aspects" and lang != "en" else None
        fusion = {} if foreign else fit_fusion(Context(trained, context.plugins), reviews[1], prior)
        model.write_json(FILE, fusion)
    say(f"Wrote {output}. Use it with --model {output}.")
    return scores


def _on_encoder(
    context: Context,
    reviews: tuple[list[Labelled], list[Labelled]],
    work: Workplace,
    kind: str,
    encoder: str | None,
    epochs: int | None,
) -> tuple[dict[str, float], Model]:
    base = None if encoder else context.model(*KINDS)
    base = base if base and base.encoder else None
    bundled_multilingual = base not in context.own_models and context.settings.lang != "en"
    if bundled_multilingual and _enough_to_tune(reviews[0]):
        base = None
    if not base and not any(review.has_opinions for review in reviews[0]):
        kind = "aspects"
    parsing = Pipeline(context, goals=())
    words = FrozenEncoder(context.encoder(base)) if base else TunedEncoder(encoder or MULTILINGUAL)
    syntax = not context.splitter and (not base or reads_syntax(base.file(FOLDER)))
    features = freeze_features(context.lexicons, work.staging, syntax)
    corpus, held = (_examples(part, parsing, features, words.pieces) for part in reviews)
    warm = base is not None and Features(base.file(FOLDER)).width == features.width
    known = Senses.of(base) if base and warm else None
    task = ScorerTask(words.width, features.width, [(corpus, 1.0)], held, known)
    if base and warm:
        start_from(task, base)
    # New heads need some hundreds of steps, which few sentences give only in more epochs.
    epochs = epochs or max(15 if base else 8, 0 if warm else min(30, 12_000 // len(corpus)))
    schedule = Schedule(epochs, 4, 400, words.rate, 5e-4 if warm else 2e-3)
    scores = fit(words, [task], schedule, work.checkpoint)
    save_scorers(task, work.staging)
    lang = context.settings.lang
    return scores, Model(work.staging, kind, lang, words.save(work.staging), context.splitter)


def _enough_to_tune(reviews: list[Labelled]) -> bool:
    """English texts do not count: an encoder that is tuned on them reads other languages worse."""
    return sum(likeliest_language(review.text) != "en" for review in reviews) >= _ENOUGH_TO_TUNE


def _read(data: list[Path], dev: list[Path], kind: str) -> tuple[list[Labelled], list[Labelled]]:
    train, development = (merge_repeats(read_gold(f)) for f in split_files(data, dev, gold_files))
    train = [review for review in without(train, development) if review.text.strip()]
    if not any(review.labels for review in train):
        raise RulekitError("the training data has no labels.")
    if kind == "aspects":
        train, development = (list(map(_aspects_only, part)) for part in (train, development))
    return hold_out(train, development, lambda review: review.text)


def _aspects_only(review: Labelled) -> Labelled:
    labels = dict.fromkeys(
        Gold(label.aspect, None, label.polarity) for label in review.labels if label.aspect
    )
    return replace(review, labels=tuple(labels), has_opinions=False)


def _examples(
    reviews: list[Labelled], parsing: Pipeline, features: Features, pieces: Pieces
) -> list[Example]:
    results: Iterable[Any] = parsing.pipe(review.text for review in reviews)
    made: list[Example] = []
    shown = tqdm(reviews, "parsing", leave=False, disable=None)
    for review, result in zip(shown, results, strict=True):
        if result.error:
            raise RulekitError(f"{review.place}: {result.error}")
        made += examples(review, result.graph, features, pieces)
    return made
