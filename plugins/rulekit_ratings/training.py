"""Training the ratings model on reviews with overall stars."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import Ridge

from rulekit import Context, Pipeline, Review, RulekitError
from rulekit.api.files import Paths, as_paths, read_stars
from rulekit.api.gold import STAR_NAMES, read_column
from rulekit.api.groups import Grouper, group_sizes, read_groups
from rulekit.api.layers import OPINIONS, vector_layer
from rulekit.api.messages import say, warn
from rulekit.api.models import Model, WordTable
from rulekit.api.networks import Schedule, TableEncoder, export, fit
from rulekit.api.regression import fit_bag
from rulekit.api.training import Workplace, carry_encoder, hold_out, training_context, training_into
from rulekit.api.word2vec import train_vectors
from rulekit_ratings import KIND
from rulekit_ratings.findings import learn_topics
from rulekit_ratings.network import Example, Rater, RatingTask
from rulekit_ratings.sentences import (
    GENERAL,
    Sentences,
    evidence,
    grams,
    sentence_rows,
    sentences_in,
)
from rulekit_ratings.stage import ASPECTS, NETWORK, RIDGE, TABLE, RatingStage

MOST_REVIEWS = 30_000
_MOST_ASPECTS = 20


def train_ratings(
    data: Paths,
    output: Path | str,
    *,
    groups: Path | str | None = None,
    aspects: int | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    workers: int | None = None,
    **settings: Any,
) -> float:
    """Train the model, write a folder for ``--model``, and return its error in overall stars.

    The error is the root mean square, on a tenth of the reviews that is held out.
    """
    context = training_context(**settings)
    grouper = Grouper(context)
    seeds = read_groups(Path(groups), grouper.term) if groups else {}
    rows = read_column(as_paths(data), STAR_NAMES, text_column, label_column)
    stars = read_stars([label for _, label in rows])
    rated = [
        (row[0], value) for row, value in zip(rows, stars.values, strict=True) if value is not None
    ]
    if len({value for _, value in rated}) < 2:
        raise RulekitError("the reviews need at least two different ratings. Check --label-column.")
    if len(rated) < len(rows):
        example = rows[stars.values.index(None)][1]
        warn(f"Leaving out {len(rows) - len(rated):,} row(s) with no rating, such as '{example}'.")
    if len(rated) > MOST_REVIEWS:
        say(f"Training on a random {MOST_REVIEWS:,} of the {len(rated):,} reviews.")
        rated = random.Random(1).sample(rated, MOST_REVIEWS)
    say(f"Reading {len(rated):,} reviews, rated from {stars.lowest:g} to {stars.highest:g}.")
    with training_into(Path(output)) as work:
        digest = carry_encoder(context, work.staging)
        model = Model(work.staging, KIND, context.settings.lang, digest, context.splitter)
        read = read_sentences([text for text, _ in rated], context, model, workers)
        reviews = [
            (review, value) for review, (_, value) in zip(read, rated, strict=True) if review
        ]
        terms = choose_aspects([review for review, _ in reviews], grouper, seeds, aspects)
        error = fit_rater(reviews, terms, (stars.lowest, stars.highest), model, work)
        model.save()
    say(f"Overall ratings are off by {error:.2f} (RMSE) on held-out reviews.")
    say(f"Wrote {output}. Use it with --model {output}.")
    return error


def read_sentences(
    texts: Sequence[str], context: Context, model: Model, workers: int | None
) -> list[Sentences | None]:
    layer = vector_layer(model) if model.encoder else None
    pipeline = Pipeline(context, [OPINIONS, *filter(None, [layer])])
    return list(pipeline.map(partial(sentences_in, layer), list(map(Review, texts)), workers))


def choose_aspects(
    reviews: Sequence[Sentences], grouper: Grouper, seeds: Mapping[str, str], most: int | None
) -> dict[str, str]:
    """Each term's aspect: the seeds' groups with the terms that are like them, or the largest."""
    counts = Counter(grouper.term(aspect) for review in reviews for aspect in review.aspects)
    counts.update(dict.fromkeys(grouper.synonyms, 0))  # later reviews may use them
    groups = grouper.group(counts, seeds)
    sizes = group_sizes(groups, counts)
    ranked = [
        name for name, size in sizes.most_common() if (name in seeds.values() if seeds else size)
    ]
    names = ranked[: most or (_MOST_ASPECTS if seeds else 8)]
    if not names:
        raise RulekitError("no aspect was found in the reviews. Give seed words with --groups.")
    say(f"Aspects: {', '.join(names)}.")
    return {term: name for term, name in groups.items() if name in names}


def fit_rater(
    reviews: Sequence[tuple[Sentences, float]],
    terms: Mapping[str, str],
    scale: tuple[float, float],
    model: Model,
    work: Workplace,
) -> float:
    """Fit and write CBOW vectors, the network and the ridge, and return the held-out error."""
    names = [*sorted(set(terms.values()) - {GENERAL}), GENERAL]
    numbers = {term: names.index(name) for term, name in terms.items()}
    table = train_vectors(
        [words for review, _ in reviews for words in review.words], skip_gram=False
    )
    table.save(model, TABLE)
    findings = (finding for review, _ in reviews for finding in review.findings)
    topics = learn_topics(findings, numbers, len(names))
    model.write_json(ASPECTS, {"names": names, "terms": numbers, "topics": topics, "scale": scale})
    examples = [
        Example(
            number,
            [f"{number} {sentence}" for sentence in range(len(review.words))],
            (stars - scale[0]) / (scale[1] - scale[0]),
            *evidence(review, numbers, topics, len(names)),
        )
        for number, (review, stars) in enumerate(reviews)
    ]
    train, development = hold_out(examples, [], lambda example: example.words[0])
    rows = np.concatenate([sentence_rows(review, table) for review, _ in reviews])
    # The training loop looks words up in a table, and here a review's "words" are its sentences.
    encoder = TableEncoder(
        WordTable.of((key for example in examples for key in example.words), rows)
    )
    torch.manual_seed(1)
    # An angry review blames everything, so the contented ones show what each aspect is like.
    middle = np.median([example.stars for example in train])
    usual = np.sum([example.votes for example in train if example.stars >= middle], 0)
    task = RatingTask(Rater(encoder.width, usual), train, development)
    fit(encoder, [task], Schedule(14, 4, 500, head_rate=1.5e-3), work.checkpoint)
    inputs = {
        "rows": (torch.zeros(1, 5, encoder.width), [1]),
        "mentions": (torch.ones(1, len(names), 5), [2]),
    }
    inputs["votes"] = torch.ones(1, len(names), 2), []
    export(task.rater, inputs, model.folder / NETWORK, int8=())
    seen, held = ([reviews[e.number] for e in part] for part in (train, development))
    bag, bagged = fit_bag([review for review, _ in seen], grams)
    ridge = Ridge().fit(bagged, [example.stars for example in train])
    bag.save(model)
    model.write_arrays(RIDGE, {"weights": ridge.coef_, "bias": np.array([ridge.intercept_])})
    stage = RatingStage(model)
    stage.load(())
    return math.sqrt(fmean((stage.rate(review)["overall"] - stars) ** 2 for review, stars in held))
