"""``rulekit evaluate``."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from operator import eq
from typing import Any

from rulekit.batch.pipeline import Pipeline, load
from rulekit.evaluation.comparisons import ComparisonScores
from rulekit.evaluation.findings import FindingScores
from rulekit.evaluation.matching import as_gold, aspect_polarity, exact, overlapping, touch
from rulekit.evaluation.metrics import Counts, LabelScores, calibration_error, table
from rulekit.files.inputs import Paths, as_paths
from rulekit.gold import Labelled, Offsets, read_gold
from rulekit.gold.columns import LABEL_NAMES, read_column
from rulekit.gold.comparisons import comparison_files, read_comparisons, reader_for
from rulekit.graph import Graph
from rulekit.lexicon import normalise
from rulekit.opinions.layers import CLASSIFIED
from rulekit.records import Result, Review


@dataclass
class Evaluation:
    """The scores of a pipeline on labelled reviews.

    ``counts`` has ``aspects`` and ``triplets``, by exact offsets and as ``..., overlapping``.
    Triplets are those with a stated aspect. Polarity has three classes, without ``conflict``.
    Labels that give kinds or topics are also scored as ``findings``.
    """

    reviews: int = 0
    counts: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    polarity_found: Counts = field(default_factory=Counts)
    polarity_given: Counts = field(default_factory=Counts)
    findings: FindingScores = field(default_factory=FindingScores)
    judged: list[tuple[float, bool]] = field(default_factory=list, repr=False)
    terms_found: set[str] = field(default_factory=set, repr=False)
    terms_gold: set[str] = field(default_factory=set, repr=False)
    misaligned: int = 0
    errors: int = 0

    def add(self, review: Labelled, result: Result) -> None:
        """Count one review's result."""
        self.reviews += 1
        self.misaligned += len(review.misaligned)
        self.errors += bool(result.error)
        opinions = sorted(result.opinions, key=lambda opinion: -opinion.confidence)
        if review.has_opinions:
            self.findings.add(review.labels, result.opinions)
        found = list(map(as_gold, opinions))
        aspects = [
            list(dict.fromkeys(g.aspect for g in side if g.aspect))
            for side in (found, review.labels)
        ]
        self.counts["aspects"].add(*aspects, eq)  # type: ignore[call-arg,arg-type]
        self.counts["aspects, overlapping"].add(*aspects, touch)  # type: ignore[call-arg,arg-type]
        for terms, spans in zip((self.terms_found, self.terms_gold), aspects, strict=True):
            terms.update(normalise(review.text[start:end]) for start, end in spans)
        _count_polarity(self.polarity_found, review, result, aspects[0])
        if review.has_opinions:
            pairs = [opinion for opinion in opinions if opinion.aspect and opinion.opinion]
            triplets = list(map(as_gold, pairs))
            labels = [label for label in review.labels if label.aspect and label.opinion]
            self.counts["triplets"].add(triplets, labels, exact)
            hits = self.counts["triplets, overlapping"].add(triplets, labels, overlapping)
            self.judged += zip((opinion.confidence for opinion in pairs), hits, strict=True)

    def to_dict(self) -> dict[str, Any]:
        """The scores as JSON values, from 0 to 1."""
        found, gold = self.terms_found, self.terms_gold
        counts = {
            **self.counts,
            "distinct aspects": Counts(len(found & gold), len(found), len(gold)),
        }
        scores: dict[str, Any] = {name: count.to_dict() for name, count in counts.items()}
        scores["polarity accuracy, found aspects"] = self.polarity_found.recall
        if self.polarity_given.gold:
            scores["polarity accuracy, gold aspects"] = self.polarity_given.recall
        if self.findings.described:
            scores |= self.findings.to_dict()
        elif self.judged:
            scores["calibration error"] = calibration_error(self.judged)
        return scores | {
            "reviews": self.reviews,
            "misaligned": self.misaligned,
            "errors": self.errors,
        }

    def __str__(self) -> str:
        return table(self.to_dict())


def _count_polarity(
    counts: Counts, review: Labelled, result: Result, among: Iterable[tuple[int, int]]
) -> None:
    for aspect in map(Offsets._make, among):
        stated = {label.polarity for label in review.labels if label.aspect == aspect}
        if len(stated) == 1 and stated.isdisjoint({"conflict", None}):
            counts.gold += 1
            counts.right += (aspect_polarity(result.opinions, aspect) or "neutral") in stated


def score(
    pipeline: Pipeline,
    reviews: Sequence[Labelled],
    workers: int | None = 1,
    *,
    learn: bool = False,
    graphs: Sequence[Graph] | None = None,
    given: bool = True,
) -> Evaluation:
    """Score a pipeline, on the reviews' ``graphs`` if they are parsed already.

    With ``given``, aspect-only data is run a second time with its aspects given.
    """
    evaluation = Evaluation()
    inputs = [Review(r.text, graph=graphs[at] if graphs else None) for at, r in enumerate(reviews)]
    source: AbstractContextManager[tuple[Pipeline, Iterable[Review]]] = nullcontext(
        (pipeline, inputs)
    )
    if learn:
        from rulekit.learning.learn import learned_first

        source = learned_first(pipeline, inputs, workers, None)
    with source as (pipeline, parsed):
        for review, result in zip(reviews, pipeline.pipe(parsed, workers=workers), strict=True):
            evaluation.add(review, result)
        named = [r for r in reviews if given and r.labels and not r.has_opinions]
        asked = [
            Review(r.text, aspects=list({g.aspect: 0 for g in r.labels if g.aspect})) for r in named
        ]
        for review, ask, result in zip(
            named, asked, pipeline.pipe(asked, workers=workers), strict=True
        ):
            _count_polarity(evaluation.polarity_given, review, result, ask.aspects)
    return evaluation


def evaluate(
    gold: Paths,
    *,
    learn: bool = False,
    workers: int | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    **settings: Any,
) -> Evaluation | ComparisonScores | LabelScores:
    """Score the pipeline that ``load(**settings)`` gives on whatever the files label.

    With a sentiment model or a ``label_column``, that is each review's sentiment.
    """
    paths, pipeline = as_paths(gold), load(**settings)
    if label_column or CLASSIFIED in pipeline.layers:
        rows = read_column(paths, LABEL_NAMES, text_column, label_column)
        found = pipeline.pipe((text for text, _ in rows), workers=workers)
        return LabelScores.of([result.sentiment.label for result in found], [r[1] for r in rows])
    compared = [file for path in paths for file in comparison_files(path)]
    if any(map(reader_for, compared)):
        texts, comparisons = read_comparisons(compared), ComparisonScores()
        results = pipeline.pipe((text.text for text in texts), workers=workers)
        for text, result in zip(texts, results, strict=True):
            comparisons.add(text, result.comparisons)
        return comparisons
    reviews = read_gold(paths)
    return score(pipeline, reviews, workers, learn=learn)
