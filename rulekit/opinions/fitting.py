"""Fitting the fusion: how far each source has earned trust, on labelled reviews."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from rulekit.errors import RulekitError
from rulekit.evaluation.matching import as_gold, overlapping, touch
from rulekit.files.inputs import Paths, as_paths
from rulekit.gold import Gold, Labelled, read_gold
from rulekit.graph import Claim, Graph, Verdict
from rulekit.messages import say
from rulekit.models import Model
from rulekit.opinions.features import RULES, polarity_features, trust_features, with_rivals
from rulekit.opinions.gathering import source_of
from rulekit.opinions.layers import OPINIONS, VERDICTS
from rulekit.opinions.polarity import PolarityStage
from rulekit.opinions.selection import SelectionStage, bar_to, finding_of
from rulekit.opinions.weights import FILE, Table, Weights, chance
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.parts import SYNTAX, WORDS, Context
from rulekit.pipeline.pipeline import Pipeline
from rulekit.records import Opinion, Review
from rulekit.settings import PRESETS
from rulekit.training.folders import training_into

Sample = tuple[Table, bool]
_ENOUGH_FOR_A_THRESHOLD = 300
_NEAR_BEST = 0.003
_PULL = 3.0
"""How strongly each weight is held to its earlier value, in examples' worth."""


def _logistic(samples: Sequence[Sample], prior: Table) -> Table:
    """Logistic regression that departs from the prior only as far as the samples show."""
    names = sorted({*prior, *(name for features, _ in samples for name in features)})
    if not samples:
        return prior
    rows = np.array([[features.get(name, 0.0) for name in names] for features, _ in samples])
    right = np.array([label for _, label in samples], float)
    start = np.array([prior.get(name, 0.0) for name in names])

    def cost(weights: Any) -> tuple[float, Any]:
        logits, moved = rows @ weights, weights - start
        loss = np.logaddexp(0, logits).sum() - right @ logits + _PULL * moved @ moved / 2
        return loss, rows.T @ (expit(logits) - right) + _PULL * moved

    fitted = minimize(cost, start, jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def _threshold(weights: Table, samples: Sequence[Sample], right: int, counted: int) -> float:
    """The middle of the thresholds of best F1, since the curve is flat and its peak is luck.

    ``counted`` is the labels and what is found already.
    """
    scored = [(chance(weights, features), label) for features, label in samples]

    def f1(least: float) -> float:
        kept = [label for confidence, label in scored if confidence >= least]
        return (right + sum(kept)) / max(counted + len(kept), 1)

    steps = np.arange(10, 36) / 50
    shares = softmax(np.array([2 * f1(step) for step in steps]) / _NEAR_BEST)
    return round(float(shares @ steps), 2)


class _Fit:
    """The findings of one preset on labelled reviews."""

    def __init__(
        self, pipeline: Pipeline, reviews: Sequence[Labelled], inputs: list[Review], prior: Weights
    ) -> None:
        self._polarity = pipeline.stage(PolarityStage)
        self._selection = pipeline.stage(SelectionStage)
        results = pipeline.pipe(inputs)
        graphs = [(r, result.graph) for r, result in zip(reviews, results, strict=True)]
        parsed = [(r, graph) for r, graph in graphs if graph is not None]
        self._paired = [row for row in parsed if row[0].has_opinions] or parsed
        self._named = [row for row in parsed if not row[0].has_opinions] or parsed
        sources = list(map(source_of, self._polarity.layers))
        stated = {f"{source} confidence": 1.0 for source in sources if source != RULES}
        trust = {kind: stated | prior.trust.get(kind, {}) for kind in ("pair", "opinion", "aspect")}
        self._weights = Weights(sources, trust, dict(prior.thresholds), dict(prior.polarity))
        self._polarity.weights = self._selection.weights = self._weights
        self._graphs = [graph for _, graph in parsed]
        self._keep_all = sources == [RULES]

    def weights(self) -> Weights:
        """Fit each part on what the parts before it leave."""
        weights = self._weights
        weights.polarity.update(_logistic(self._polarity_samples(), weights.polarity))
        self._polarity.run(self._graphs)
        for kind in ("pair", "opinion", "aspect"):
            rows = self._named if kind == "aspect" else self._paired
            if kind != "opinion" or rows[0][0].has_opinions:
                self._fit(kind, rows)
        if self._keep_all:  # without a scorer, what a rule says is reported
            weights.thresholds.update(dict.fromkeys(weights.trust, 0.0))
        return weights

    def _found(self, graph: Graph) -> list[tuple[Verdict, list[Claim], Gold]]:
        """The verdicts that nothing rules out, each with its rivals and as a label."""
        return [
            (verdict, rivals, as_gold(Opinion.of(graph, finding_of(verdict, 0))))
            for verdict, rivals in with_rivals(graph.verdicts[VERDICTS])
            if not bar_to(verdict)
        ]

    def _polarity_samples(self) -> list[Sample]:
        samples = []
        for review, graph in self._paired:
            for verdict, _, found in self._found(graph):
                reading, judged = verdict.reading, verdict.claim.judged()
                if reading and judged and reading.polarity not in (None, judged.polarity):
                    for label in review.labels:
                        same = touch(found.aspect, label.aspect) and touch(
                            found.opinion, label.opinion
                        )
                        if same and label.polarity in (reading.polarity, judged.polarity):
                            features = polarity_features(verdict.claim, reading)
                            samples.append((features, label.polarity == reading.polarity))
        return samples

    def _fit(self, kind: str, rows: list[tuple[Labelled, Graph]]) -> None:
        weights = self._weights
        samples: list[Sample] = []
        right = counted = 0
        for review, graph in rows:
            found = self._found(graph)
            least = 0 if self._keep_all else weights.thresholds.get("pair", 0.5)
            pairs = [
                gold
                for verdict, rivals, gold in found
                if verdict.claim.shape == "pair"
                and self._selection.confidence(graph, verdict, rivals) >= least
            ]
            if kind == "aspect":
                labelled = {label.aspect for label in review.labels if label.aspect}
                named = {pair.aspect for pair in pairs}
                right, counted = right + len(labelled & named), counted + len(labelled) + len(named)
            else:
                counted += sum(bool(g.aspect) == (kind == "pair") for g in review.labels)
            for verdict, rivals, gold in found:
                repeats = any(
                    touch(gold.aspect, p.aspect) or touch(gold.opinion, p.opinion) for p in pairs
                )
                claim = verdict.claim
                if claim.shape == kind and not claim.authority and (kind == "pair" or not repeats):
                    samples.append(
                        (trust_features(graph, verdict, rivals), _is_right(gold, review))
                    )
        weights.trust[kind] = _logistic(samples, weights.trust[kind])
        if len(samples) >= _ENOUGH_FOR_A_THRESHOLD:
            weights.thresholds[kind] = _threshold(weights.trust[kind], samples, right, counted)


def _is_right(found: Gold, review: Labelled) -> bool:
    if found.opinion is None:
        return any(found.aspect == label.aspect for label in review.labels)
    if not review.has_opinions:
        return found._replace(opinion=None) in review.labels
    return any(overlapping(found, label) for label in review.labels)


def fit_fusion(
    context: Context, reviews: Sequence[Labelled], prior: Weights | None = None
) -> dict[str, Any]:
    """The contents of ``fusion.json``: weights for each preset that can run.

    They start from the ``prior``, or else from the weights now in force.
    """
    say(f"Fitting the fusion on {len(reviews):,} texts.")
    context = Context(replace(context.settings, preset="default"), context.plugins)
    parse = WORDS if context.splitter else SYNTAX
    scoring = Pipeline(context, [parse, *sorted(context.scored_layers)])
    scored = [
        (result.text, None if result.graph is None else result.graph.bare(scoring.goals))
        for result in scoring.pipe(review.text for review in reviews)
    ]
    fitted = {}
    for preset in PRESETS:
        if preset == "rules" and context.splitter:
            continue
        settings = replace(context.settings, preset=preset, min_confidence=None)
        pipeline = Pipeline(Context(settings, context.plugins), [OPINIONS])
        if pipeline.stage(PolarityStage).layers:
            # A preset must be fitted without the scores that it will not have.
            layers = pipeline.context.scored_layers
            inputs = [Review(text, graph=graph, layers=layers) for text, graph in scored]
            start = prior or Weights.of(pipeline.context)
            fitted[preset] = asdict(_Fit(pipeline, reviews, inputs, start).weights())
    if not fitted:
        raise RulekitError("there is no rule or scorer to weigh. Give --rules or --model.")
    return fitted


def train_fusion(data: Paths, output: Path | str, **settings: Any) -> None:
    """Refit the fusion of the pipeline that ``load(**settings)`` gives, for ``--model``."""
    context = make_context(**settings)
    reviews = read_gold(as_paths(data))
    with training_into(Path(output)) as work:
        model = Model(work.staging, "fusion", context.settings.lang, splitter=context.splitter)
        model.write_json(FILE, fit_fusion(context, reviews))
        model.save()
