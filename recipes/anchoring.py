"""Labelled reviews with an earlier parser's trees, which a new parser is held to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from corpora import Part
from torch import Tensor

from rulekit.encoding.pieces import Pieces
from rulekit.gold import Labelled
from rulekit.pipeline.loading import make_context
from rulekit_bilstm.examples import Example, examples
from rulekit_bilstm.features import Features
from rulekit_bilstm.task import Corpus, ScorerTask
from rulekit_compact.parser import CompactParser
from rulekit_compact.treebank import Passage, trees


@dataclass(frozen=True)
class Parsed(Example):
    """A window of a review, with the earlier parser's trees."""

    passage: Passage | None = field(default=None, repr=False)


class AnchoredScorerTask(ScorerTask):
    """Also holds the parser to the earlier parser's trees of the reviews.

    Without that, the encoder learns to tell reviews from the treebank and stops parsing them:
    every aspect becomes a subject, while LAS on the treebank shows nothing wrong.
    """

    anchor = 0.5
    parser_loss: Callable[[Tensor, Sequence[Passage]], Tensor]

    def loss(self, vectors: Tensor, batch: Sequence[Example]) -> Tensor:
        loss = super().loss(vectors, batch)
        passages = {
            r: e.passage for r, e in enumerate(batch) if isinstance(e, Parsed) and e.passage
        }
        if not passages:
            return loss
        longest = max(len(passage.words) for passage in passages.values())
        return loss + self.anchor * self.parser_loss(
            vectors[list(passages), :longest], [*passages.values()]
        )


class ParsedWindows:
    """Cuts corpora into examples, and parses each review once however often it is asked for."""

    def __init__(self, parser: Path, features: Features, pieces: Pieces) -> None:
        self._parser = CompactParser(make_context(model=parser))
        self._parser.load()
        self._features, self._pieces = features, pieces
        self._windows = cache(lambda review: list(self._cut(review)))

    def _cut(self, review: Labelled) -> Iterator[Parsed]:
        (graph,) = self._parser.parse([review.text])
        sentences = list(zip(graph.sentences, trees(graph), strict=True))
        start = 0
        for example in examples(review, graph, self._features, self._pieces):
            window = range(start, start := start + len(example.words))
            passage = Passage([tree for words, tree in sentences if words.start in window])
            yield Parsed(
                **vars(example), passage=passage if passage.words == example.words else None
            )

    def __call__(self, parts: Sequence[Part]) -> list[Corpus]:
        return [
            (
                [
                    replace(example, trust=part.trust, convention=part.convention)
                    for review in part.reviews
                    for example in self._windows(review)
                ],
                part.times,
            )
            for part in parts
        ]
