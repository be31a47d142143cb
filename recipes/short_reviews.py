"""A last pass of the scorers alone, on single sentences beside whole reviews.

Nearly every labelled review has a finding, so the scorers learn to find one in any short text. Its
sentences, each taken as a review, show them texts that have none.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corpora import Corpora, Part

import rulekit
from rulekit.gold import Labelled, Offsets
from rulekit.models import Model
from rulekit.pipeline.loading import make_context
from rulekit.training.encoders import FrozenEncoder
from rulekit.training.loop import Schedule, fit
from rulekit_bilstm.decoding import FINDINGS, TERMS
from rulekit_bilstm.examples import Example, examples
from rulekit_bilstm.features import FOLDER, Features
from rulekit_bilstm.saving import save_scorers, start_from
from rulekit_bilstm.task import ScorerTask

WHOLE, WITH_FINDINGS, WITHOUT = 2500, 5000, 4000


def sentences(reviews: list[Labelled]) -> Iterator[Labelled]:
    """Each sentence with the labels whose opinion lies in it."""
    parser = rulekit.Pipeline(make_context(parser="words"), goals=()).parser
    for review, graph in zip(reviews, parser.parse([r.text for r in reviews]), strict=True):
        for words in graph.sentences:
            start, end = graph.start[words[0]], graph.end[words[-1]]
            moved = {
                span: Offsets(span.start - start, span.end - start)
                for label in review.labels
                for span in label[:2]
                if span and start <= span.start and span.end <= end
            }
            labels = (
                label._replace(aspect=label.aspect and moved.get(label.aspect), opinion=opinion)
                for label in review.labels
                if label.opinion and (opinion := moved.get(label.opinion))
            )
            if len(words) > 2:
                yield replace(review, text=review.text[start:end], labels=tuple(labels))


def teach_short_reviews(corpora: Corpora, parts: list[Part], folder: Path) -> None:
    """Train the model ``triplets`` of a folder in place, on the vectors of its ``parser``."""
    context = make_context(model=[folder / "parser", folder / "triplets"])
    model, parser = Model.open(folder / "triplets"), rulekit.Pipeline(context, goals=()).parser
    encoder, features = FrozenEncoder(context.encoder(model)), Features(model.file(FOLDER))

    def taught(reviews: list[Labelled], most: int, convention: int = FINDINGS) -> list[Example]:
        return [
            replace(example, convention=convention)
            for review in random.Random(1).sample(reviews, min(most, len(reviews)))
            for example in examples(
                review, parser.parse([review.text])[0], features, encoder.pieces
            )
        ]

    reviews = [r for p in parts if p.convention == FINDINGS for r in p.reviews]
    single = list(sentences(reviews))
    train = [
        *taught(reviews, WHOLE),
        *taught([sentence for sentence in single if sentence.labels], WITH_FINDINGS),
        *taught([sentence for sentence in single if not sentence.labels], WITHOUT),
        *taught(corpora.by_people[0].reviews, 800, TERMS),
        *taught(corpora.by_people[1].reviews, 800, TERMS),
    ]
    task = ScorerTask(
        encoder.width, features.width, [(train, 1)], taught(corpora.feedback_dev, 100)
    )
    start_from(task, model)
    task.gist = None  # it knows these very labels, and would leave the scorers nothing to learn
    fit(encoder, [task], Schedule(1, 1, 900, 0, 4e-4), folder / "short.safetensors")
    save_scorers(task, model.folder)
