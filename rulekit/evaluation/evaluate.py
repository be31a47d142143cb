"""``rulekit evaluate``."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from operator import eq
from typing import Any

from rulekit.evaluation.comparison import as_gold, aspect_polarity, overlapping, touch
from rulekit.evaluation.metrics import Counts, calibration_error
from rulekit.files.inputs import Paths, as_paths
from rulekit.gold import Labelled, Offsets, read_gold
from rulekit.graph import Graph
from rulekit.lexicon import normalise
from rulekit.pipeline.loading import load
from rulekit.pipeline.pipeline import Pipeline
from rulekit.records import Result, Review


@dataclass
class Evaluation:
    """The scores of a pipeline on labelled reviews.

    ``counts`` has ``aspects`` and ``triplets``, by exact offsets and as ``..., overlapping``.
    Triplets are those with a stated aspect. Polarity has three classes, without ``conflict``.
    """

    reviews: int = 0
    counts: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    polarity_found: Counts = field(default_factory=Counts)
    polarity_given: Counts = field(default_factory=Counts)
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
            self.counts["triplets"].add(triplets, labels, eq)
            hits = self.counts["triplets, overlapping"].add(triplets, labels, overlapping)
            self.judged += zip((opinion.confidence for opinion in pairs), hits, strict=True)

    def to_dict(self) -> dict[str, Any]:
        """The scores as JSON values, from 0 to 1."""
        found, gold = self.terms_found, self.terms_gold
        counts = {
            **self.counts,
            "distinct aspects": Counts(len(found & gold), len(found), len(gold)),
        }
        scores: dict[str, Any] = {
            name: {"precision": c.precision, "recall": c.recall, "f1": c.f1, **vars(c)}
            for name, c in counts.items()
        }
        scores["polarity accuracy, found aspects"] = self.polarity_found.recall
        if self.polarity_given.gold:
            scores["polarity accuracy, gold aspects"] = self.polarity_given.recall
        if self.judged:
            scores["calibration error"] = calibration_error(self.judged)
        return scores | {
            "reviews": self.reviews,
            "misaligned": self.misaligned,
            "errors": self.errors,
        }

    def __str__(self) -> str:
        lines = [f"{'':34}precision  recall     F1   found    gold"]
        for name, value in self.to_dict().items():
            if isinstance(value, dict):
                shares = (100 * value[key] for key in ("precision", "recall", "f1"))
                row = "{:9.1f}{:8.1f}{:7.1f}{found:8}{gold:8}".format(*shares, **value)
            elif isinstance(value, int):
                row = f"{value:9}"
            else:
                row = f"{value:9.3f}" if name == "calibration error" else f"{100 * value:9.1f}"
            lines.append(f"{name:34}{row}")
        return "\n".join(lines)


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
    gold: Paths, *, learn: bool = False, workers: int | None = None, **settings: Any
) -> Evaluation:
    """Score the pipeline that ``load(**settings)`` gives on files of labels."""
    reviews = read_gold(as_paths(gold))
    return score(load(**settings), reviews, workers, learn=learn)
