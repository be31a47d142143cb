"""Training the scorers on a user's labels."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from rulekit import Context, Pipeline, RulekitError
from rulekit.files.inputs import Paths, as_paths
from rulekit.gold import Labelled, gold_files, read_gold
from rulekit.gold.pooling import merge_repeats, without
from rulekit.messages import say
from rulekit.models import Model
from rulekit.opinions.fitting import fit_fusion
from rulekit.opinions.weights import FILE
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.parts import SYNTAX
from rulekit.training.encoders import FrozenEncoder, TunedEncoder, WordEncoder
from rulekit.training.folders import training_into
from rulekit.training.loop import Schedule, fit
from rulekit.training.splits import hold_out, split_files
from rulekit_bilstm import KINDS
from rulekit_bilstm.examples import Example, examples
from rulekit_bilstm.features import FOLDER, Features
from rulekit_bilstm.saving import freeze_features, save_scorers, start_from
from rulekit_bilstm.task import ScorerTask


def train_scorers(
    data: Paths,
    output: Path | str,
    *,
    kind: str = "triplets",
    dev: Paths = (),
    encoder: str | None = None,
    epochs: int = 15,
    **settings: Any,
) -> dict[str, float]:
    """Train the scorers, refit the fusion, write a folder for ``--model``, and return dev F1.

    Without ``encoder``, training goes on from the scorers in force and leaves their encoder as it
    is. The other keywords are those of ``rulekit.load``.
    """
    context = make_context(**settings)
    base = None if encoder else context.model(*KINDS)
    if not (encoder or base):
        raise RulekitError(
            f"there is no bundled encoder for language '{context.settings.lang}'. Name one with "
            "--encoder, such as sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    train, development = _read(as_paths(data), as_paths(dev), kind)
    if not base and not any(review.has_opinions for review in train):
        kind = "aspects"
    parsing = Pipeline(context, goals=())
    with training_into(Path(output)) as work:
        torch.manual_seed(1)
        words: WordEncoder
        if base:
            shipped = context.encoder(base)
            words = FrozenEncoder(shipped, carried=shipped.model in context.own_models)
        else:
            words = TunedEncoder(str(encoder))
        features = freeze_features(
            context.lexicons, work.staging, SYNTAX in parsing.parser.provides
        )
        corpus, held = (_examples(part, parsing, features, words) for part in (train, development))
        task = ScorerTask(words.width, features.width, [(corpus, 1.0)], held)
        warm = base is not None and Features(base.file(FOLDER)).width == features.width
        if base and warm:
            start_from(task, base)
        # Wide encoders fall apart at the rate that suits a narrow one.
        rate = 1e-4 if words.width < 512 else 4e-5
        schedule = Schedule(epochs, 4, 400, rate, head_rate=5e-4 if warm else 2e-3)
        scores = fit(words, [task], schedule, work.checkpoint)
        save_scorers(task, work.staging)
        model = Model(work.staging, kind, context.settings.lang, words.save(work.staging))
        model.save()
        trained = replace(context.settings, model=(model.folder, *context.settings.model))
        model.write_json(FILE, fit_fusion(Context(trained, context.plugins), development))
    say(f"Wrote {output}. Use it with --model {output}.")
    return scores


def _read(data: list[Path], dev: list[Path], kind: str) -> tuple[list[Labelled], list[Labelled]]:
    train, development = (merge_repeats(read_gold(f)) for f in split_files(data, dev, gold_files))
    train = [review for review in without(train, development) if review.text.strip()]
    if not any(review.labels for review in train):
        raise RulekitError("the training data has no labels.")
    if kind == "aspects":
        train, development = (list(map(_aspects_only, part)) for part in (train, development))
    return hold_out(train, development, lambda review: review.text)


def _aspects_only(review: Labelled) -> Labelled:
    labels = dict.fromkeys(label._replace(opinion=None) for label in review.labels if label.aspect)
    return replace(review, labels=tuple(labels), has_opinions=False)


def _examples(
    reviews: list[Labelled], parsing: Pipeline, features: Features, encoder: WordEncoder
) -> list[Example]:
    results: Iterable[Any] = parsing.pipe(review.text for review in reviews)
    made: list[Example] = []
    shown = tqdm(reviews, "parsing", leave=False, disable=None)
    for review, result in zip(shown, results, strict=True):
        if result.error:
            raise RulekitError(f"{review.place}: {result.error}")
        made += examples(review, result.graph, features, encoder.pieces)
    return made
