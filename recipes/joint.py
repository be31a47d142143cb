"""Training the bundled encoder: first as a parser, then on parsing and opinions together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from corpora import Corpora
from torch import Tensor

from rulekit.encoding.pieces import Pieces
from rulekit.gold import Labelled
from rulekit.models import Model
from rulekit.pipeline.parts import Context, Parser
from rulekit.pipeline.plugins import Plugins
from rulekit.settings import Settings
from rulekit.training.encoders import TunedEncoder
from rulekit.training.loop import Schedule, fit
from rulekit_bilstm.examples import Example, examples
from rulekit_bilstm.features import Features
from rulekit_bilstm.saving import freeze_features, save_scorers
from rulekit_bilstm.task import ScorerTask
from rulekit_compact import BASE_ENCODER
from rulekit_compact.parser import CompactParser
from rulekit_compact.training import ParserTraining
from rulekit_compact.treebank import Passage, trees

PARSER = Schedule(epochs=5)
JOINT = Schedule(epochs=10, patience=2, encoder_rate=2e-4, head_rate=1.5e-3)
TREEBANK_SHARE = 0.55
ANCHOR = 0.5


@dataclass(frozen=True)
class Parsed(Example):
    """A window of a review, with the first parser's trees."""

    passage: Passage | None = field(default=None, repr=False)


class AnchoredScorerTask(ScorerTask):
    """Also holds the parser to the first parser's trees of the reviews.

    Without that, the encoder learns to tell reviews from the treebank and stops parsing them:
    every aspect becomes a subject, while LAS on the treebank shows nothing wrong.
    """

    parser_loss: Callable[[Tensor, Sequence[Passage]], Tensor]

    def loss(self, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
        loss = super().loss(vectors, batch)
        passages = {
            r: e.passage for r, e in enumerate(batch) if isinstance(e, Parsed) and e.passage
        }
        if not passages:
            return loss
        longest = max(len(passage.words) for passage in passages.values())
        return loss + ANCHOR * self.parser_loss(
            vectors[list(passages), :longest], [*passages.values()]
        )


def scorer_task(
    corpora: Corpora, parser: Parser, features: Features, pieces: Pieces, width: int
) -> AnchoredScorerTask:
    def windows(reviews: list[Labelled], trust: float = 1.0) -> Iterator[Example]:
        for review in reviews:
            (graph,) = parser.parse([review.text])
            start = 0
            for example in examples(review, graph, features, pieces):
                window = range(start, start := start + len(example.words))
                sentences = zip(graph.sentences, trees(graph), strict=True)
                passage = Passage([tree for words, tree in sentences if words.start in window])
                whole = passage.words == example.words
                yield Parsed(
                    **vars(replace(example, trust=trust)), passage=passage if whole else None
                )

    train = [(list(windows(part.reviews, part.trust)), part.times) for part in corpora.parts]
    development = list(windows([*corpora.triplet_dev, *corpora.aspect_dev]))
    return AnchoredScorerTask(width, features.width, train, development)


def train_encoder(treebank: Path, corpora: Corpora, work: Path) -> None:
    """Write the models ``compact`` and ``joint`` under ``work``."""
    torch.manual_seed(1)
    encoder = TunedEncoder(BASE_ENCODER)
    parsing = ParserTraining(encoder, [treebank], [])

    def save_parser(name: str) -> Model:
        (work / name).mkdir(exist_ok=True)
        model = Model(work / name, "parser", "en", encoder.save(work / name))
        parsing.save(model)
        return model

    fit(encoder, [parsing.task], PARSER, work / "parser.safetensors")
    # The scorers read features of a parse, which this first parser supplies.
    context = Context(Settings(model=(save_parser("first").folder,)), Plugins())
    parser = CompactParser(context)
    parser.load()
    features = freeze_features(context.lexicons, work / "joint")
    scoring = scorer_task(corpora, parser, features, encoder.pieces, encoder.width)
    scoring.parser_loss = parsing.task.loss
    parsing.task.share = TREEBANK_SHARE
    fit(encoder, [parsing.task, scoring], JOINT, work / "joint.safetensors")
    save_scorers(scoring, work / "joint")
    Model(work / "joint", "triplets", "en", save_parser("compact").encoder).save()
