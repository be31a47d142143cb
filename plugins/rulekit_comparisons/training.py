"""Training the miner on a user's labels, and cross-validating it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from tqdm import tqdm

from rulekit import Comparison, Context, Pipeline, RulekitError
from rulekit.api.files import Paths, as_paths
from rulekit.api.gold import (
    Compared,
    ComparisonScores,
    comparison_files,
    fingerprint,
    read_comparisons,
)
from rulekit.api.layers import RULE_RELATIONS, SYNTAX, WORDS, vector_layer
from rulekit.api.messages import say
from rulekit.api.models import Model
from rulekit.api.rules import View
from rulekit.api.training import carry_encoder, split_files, training_context, training_into
from rulekit_comparisons import KIND
from rulekit_comparisons.examples import Example, examples
from rulekit_comparisons.features import Sentence
from rulekit_comparisons.fitting import fit_miner
from rulekit_comparisons.miner import NONE, Miner, sentences_of
from rulekit_comparisons.patterns import Patterns, freeze_patterns
from rulekit_comparisons.stages import MINED, settle


class Prepared(NamedTuple):
    """A labelled text, parsed."""

    text: Compared
    view: View
    sentences: list[Sentence]
    examples: list[Example]


def train_comparatives(
    data: Paths,
    output: Path | str,
    *,
    classifier: str = "maxent",
    units: str = "syllables",
    encoder: str | None = None,
    epochs: int = 14,
    folds: int | None = None,
    **settings: Any,
) -> ComparisonScores | None:
    """Train the miner and write a folder for ``--model``. Return its scores, if any.

    They are those of ``folds`` of cross-validation, or of a folder's development files.
    It reads the vectors of the bundled encoder, of none if ``encoder`` is ``"none"``, or of the
    named one, which it fine-tunes for ``epochs``. Outside English it tunes a multilingual one by
    default, unless there are ``folds``. The other keywords are those of ``rulekit.load``.
    """
    tuned = encoder if encoder != "none" else None
    if tuned and folds:
        raise RulekitError(
            "--folds would score sentences that the --encoder was tuned on. Leave it out, and put "
            "a file with 'dev' in its name into the folder of DATA."
        )
    splitter = "underthesea" if units == "words" and settings.get("lang") == "vi" else None
    context = training_context(splitter, **settings)
    if not encoder and context.settings.lang != "en":
        if folds:
            say("With --folds, no encoder is tuned. Train without it for the best model.")
        else:
            from rulekit.api.networks import MULTILINGUAL

            say(f"Tuning {MULTILINGUAL}. With '--encoder none' it is quicker and less accurate.")
            encoder = tuned = MULTILINGUAL
    texts, held = map(read_comparisons, split_files(as_paths(data), [], comparison_files))
    if sum(bool(text.comparisons) for text in texts) < 5:
        raise RulekitError("the training data has fewer than 5 comparative sentences.")
    with training_into(Path(output)) as work:
        model = start_model(context, work.staging, encoded=not encoder)
        prepared = prepare(texts, context, model)
        if tuned:
            from rulekit_comparisons.tuning import tune_encoder

            seen = [example for text in prepared for example in text.examples]
            model = replace(model, encoder=tune_encoder(tuned, seen, work, epochs))
            context = training_context(splitter, **settings)
            prepared = prepare(texts, context, model)
        scores = cross_validate(prepared, model, classifier, folds) if folds else None
        miner = fit_miner([e for text in prepared for e in text.examples], model, classifier)
        if held and not folds:
            say(f"Scoring on the {len(held):,} texts of the development files.")
            scores = ComparisonScores()
            for item in prepare(held, context, model):
                score(miner, item, scores)
        model.save(classifier=classifier)
    say(f"Wrote {output}. Use it with --model {output}.")
    return scores


def start_model(context: Context, folder: Path, encoded: bool = True) -> Model:
    """Put the patterns into a new model's folder, and the run's encoder if it is ``encoded``."""
    freeze_patterns(context, folder)
    digest = carry_encoder(context, folder) if encoded else None
    return Model(folder, KIND, context.settings.lang, digest, context.splitter)


def prepare(texts: Sequence[Compared], context: Context, model: Model) -> list[Prepared]:
    """Parse and encode the texts, and run the rules."""
    context.models.append(model)
    layer = vector_layer(model) if model.encoder else None
    goals = [WORDS] if context.splitter else [SYNTAX, RULE_RELATIONS]
    pipeline = Pipeline(context, [*goals, *filter(None, [layer])])
    patterns, prepared = Patterns(context, model.folder), []
    results = pipeline.pipe(text.text for text in texts)
    for text, result in zip(
        tqdm(texts, "parsing", leave=False, disable=None), results, strict=True
    ):
        if result.graph is None:
            raise RulekitError(f"{text.place}: {result.error}")
        view = View(result.graph, context.lexicons)
        sentences = sentences_of(result.graph, patterns, layer)
        prepared.append(Prepared(text, view, sentences, list(examples(text, sentences, view))))
    return prepared


def cross_validate(
    prepared: Sequence[Prepared], model: Model, classifier: str, folds: int
) -> ComparisonScores:
    """Score each text with a miner that has not seen it. Repeats of a text share a fold."""
    scores = ComparisonScores()
    places = [crc32(fingerprint(item.text.text).encode()) % folds for item in prepared]
    for fold in range(folds):
        say(f"Fold {fold + 1} of {folds}.")
        rest = (item for item, place in zip(prepared, places, strict=True) if place != fold)
        miner = fit_miner(
            [example for item in rest for example in item.examples], model, classifier
        )
        for item, place in zip(prepared, places, strict=True):
            if place == fold:
                score(miner, item, scores)
    return scores


def score(miner: Miner, item: Prepared, scores: ComparisonScores) -> None:
    """Count what the default preset would report, and what the sentence classifier says alone."""
    graph = item.view.graph
    graph.relations[MINED] = [r for s in item.sentences for r in miner.mine(s, item.view)]
    scores.add(item.text, [Comparison.of(graph, relation) for relation in settle(item.view)])
    for example in item.examples:
        chances = miner.classifier.chances(*example.sentence.summary())
        kind = max(chances, key=chances.__getitem__)
        scores.shares["classifier: type accuracy"].append(kind == example.type)
        found, gold = ([label] * (label != NONE) for label in (kind, example.type))
        scores.counts["classifier: comparative sentences"].add(found, gold, lambda *_: True)
