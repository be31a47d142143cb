"""Fitting the fusion: how far each source has earned trust, on labelled reviews."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from rulekit.batch.pipeline import Pipeline
from rulekit.errors import RulekitError
from rulekit.evaluation.findings import pair_up
from rulekit.evaluation.matching import as_gold, overlapping, touch
from rulekit.files.inputs import Paths, as_paths
from rulekit.gold import Gold, Labelled, read_gold
from rulekit.graph import Finding, Graph, Verdict
from rulekit.messages import say
from rulekit.models import Model
from rulekit.opinions.duplicates import without_repeats
from rulekit.opinions.features import RULES, polarity_features, trust_features, with_rivals
from rulekit.opinions.gathering import source_of
from rulekit.opinions.layers import OPINIONS, VERDICTS
from rulekit.opinions.polarity import PolarityStage
from rulekit.opinions.selection import bar_to, finding_of
from rulekit.opinions.weights import FILE, Table, Weights, chance
from rulekit.pipeline.languages import with_bundled_splitter
from rulekit.pipeline.loading import make_context
from rulekit.plugin.parts import SYNTAX, WORDS, Context
from rulekit.records import Opinion, Review
from rulekit.settings import PRESETS
from rulekit.training.folders import training_into

Sample = tuple[Table, bool]
_ENOUGH_TO_COUNT = 2000
_NEAR_BEST, _CLEARLY_WORSE = 0.003, 0.02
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
    # A large feature is held harder, or a few samples would flatten a scorer's confidence.
    pull = _PULL * np.maximum((rows**2).mean(0), 1)

    def cost(weights: Any) -> tuple[float, Any]:
        logits, moved = rows @ weights, weights - start
        loss = np.logaddexp(0, logits).sum() - right @ logits + pull * moved @ moved / 2
        return loss, rows.T @ (expit(logits) - right) + pull * moved

    fitted = minimize(cost, start, jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def _threshold(
    scored: Sequence[tuple[float, bool]], right: int, counted: int, earlier: float | None
) -> float:
    """The middle of the thresholds of best F1, since the curve is flat and its peak is luck.

    ``counted`` is the labels and what is found already. Where the samples are few, each counts as
    right by its chance, which is steadier, and the ``earlier`` threshold stays unless it is clearly
    worse.
    """
    few = len(scored) < _ENOUGH_TO_COUNT

    def f1(least: float) -> float:
        kept = [confidence if few else label for confidence, label in scored if confidence >= least]
        return 2 * (right + sum(kept)) / max(counted + len(kept), 1)

    steps = np.arange(10, 36) / 50
    scores = np.array([f1(step) for step in steps])
    if few and earlier is not None and f1(earlier) >= scores.max() - _CLEARLY_WORSE:
        return earlier
    return round(float(softmax(scores / _NEAR_BEST) @ steps), 2)


class _Found(NamedTuple):
    verdict: Verdict
    features: Table
    finding: Finding
    gold: Gold


class _Fit:
    """The findings of one preset on labelled reviews."""

    def __init__(
        self, pipeline: Pipeline, reviews: Sequence[Labelled], inputs: list[Review], prior: Weights
    ) -> None:
        self._polarity = pipeline.stage(PolarityStage)
        results = pipeline.pipe(inputs)
        graphs = [(r, result.graph) for r, result in zip(reviews, results, strict=True)]
        parsed = [(r, graph) for r, graph in graphs if graph is not None]
        self._paired = [row for row in parsed if row[0].has_opinions] or parsed
        self._named = [row for row in parsed if not row[0].has_opinions] or parsed
        sources = list(map(source_of, self._polarity.layers))
        stated = {f"{source} confidence": 1.0 for source in sources if source != RULES}
        trust = {kind: stated | prior.trust.get(kind, {}) for kind in ("pair", "opinion", "aspect")}
        self._weights = Weights(sources, trust, dict(prior.thresholds), dict(prior.polarity))
        self._polarity.weights = self._weights
        self._graphs = [graph for _, graph in parsed]
        self._keep_all = sources == [RULES]

    def weights(self) -> Weights:
        """Fit each part on what the parts before it leave."""
        weights = self._weights
        weights.polarity.update(_logistic(self._polarity_samples(), weights.polarity))
        self._polarity.run(self._graphs)
        self._fit_opinions()
        self._fit_aspects()
        if self._keep_all:  # without a scorer, what a rule says is reported
            weights.thresholds.update(dict.fromkeys(weights.trust, 0.0))
        return weights

    def _found(self, graph: Graph) -> list[_Found]:
        """The verdicts that nothing rules out."""
        return [
            _Found(
                verdict, trust_features(graph, verdict, rivals), f, as_gold(Opinion.of(graph, f))
            )
            for verdict, rivals in with_rivals(graph.verdicts[VERDICTS])
            if not bar_to(verdict) and (f := finding_of(verdict, 0))
        ]

    def _polarity_samples(self) -> list[Sample]:
        samples = []
        for review, graph in self._paired:
            for verdict, _, _, found in self._found(graph):
                reading, judged = verdict.reading, verdict.claim.judged()
                if not (reading and judged and reading.polarity not in (None, judged.polarity)):
                    continue
                meant = [g for g in review.labels if touch(found.opinion, g.opinion)]
                for label in [g for g in meant if touch(found.aspect, g.aspect)] or meant:
                    if label.polarity in (reading.polarity, judged.polarity):
                        features = polarity_features(graph, verdict.claim, reading)
                        samples.append((features, label.polarity == reading.polarity))
        return samples

    def _fit_opinions(self) -> None:
        """Pairs and lone opinions have weights of their own, and share a threshold."""
        weights = self._weights
        samples: dict[str, list[Sample]] = {"pair": [], "opinion": []}
        for review, graph in self._paired:
            for found, right in _judged(graph, self._found(graph), review):
                if not found.verdict.claim.authority:
                    samples[found.verdict.claim.shape].append((found.features, right))
        scored = []
        for shape, own in samples.items():
            weights.trust[shape] = _logistic(own, weights.trust[shape])
            scored += [(chance(weights.trust[shape], features), right) for features, right in own]
        labels = sum(len(review.labels) for review, _ in self._paired)
        least = _threshold(scored, 0, labels, weights.thresholds.get("pair"))
        weights.thresholds.update(dict.fromkeys(samples, least))

    def _fit_aspects(self) -> None:
        weights = self._weights
        samples: list[Sample] = []
        right = counted = 0
        least = 0 if self._keep_all else weights.thresholds.get("pair", 0.5)
        for review, graph in self._named:
            found = self._found(graph)
            pairs = (f for f in found if f.verdict.claim.shape == "pair")
            named = {
                f.gold.aspect for f in pairs if chance(weights.trust["pair"], f.features) >= least
            }
            labelled = {label.aspect for label in review.labels if label.aspect}
            right, counted = right + len(labelled & named), counted + len(labelled) + len(named)
            samples += [
                (features, gold.aspect in labelled)
                for verdict, features, _, gold in found
                if not (gold.opinion or verdict.claim.authority)
                if not any(touch(gold.aspect, aspect) for aspect in named)
            ]
        trust = weights.trust["aspect"] = _logistic(samples, weights.trust["aspect"])
        scored = [(chance(trust, features), label) for features, label in samples]
        earlier = weights.thresholds.get("aspect")
        weights.thresholds["aspect"] = _threshold(scored, right, counted, earlier)


def _judged(graph: Graph, found: list[_Found], review: Labelled) -> Iterator[tuple[_Found, bool]]:
    """Each opinion that could be reported, and whether it would count for a label.

    The scorers' go first, so a rule's is right only where it adds a point or a right aspect.
    """
    found = [item for item in found if item.gold.opinion]
    if not review.has_opinions:
        aspects = {(label.aspect, label.polarity) for label in review.labels}
        yield from (
            (f, (f.gold.aspect, f.gold.polarity) in aspects) for f in found if f.gold.aspect
        )
        return
    scored = [item for item in found if item.verdict.claim.scorers]
    taken = pair_up([item.gold for item in scored], review.labels)
    yield from ((item, at in taken) for at, item in enumerate(scored))
    ruled = [item for item in found if not item.verdict.claim.scorers]
    ordered = sorted([*scored, *ruled], key=lambda item: not item.gold.aspect)
    fresh = set(map(id, without_repeats(graph, (item.finding for item in ordered))))
    ruled = [item for item in ruled if id(item.finding) in fresh]
    met = [label for at, label in taken.items() if label.aspect is None or scored[at].gold.aspect]
    left = [label for label in review.labels if label not in met]
    for at, item in enumerate(ruled):
        if any(touch(item.gold.opinion, other.gold.opinion) for other in scored):
            yield item, any(overlapping(item.gold, label) for label in left)
        else:
            yield item, at in pair_up([other.gold for other in ruled], left)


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
    context = with_bundled_splitter(make_context(**settings))
    reviews = read_gold(as_paths(data))
    with training_into(Path(output)) as work:
        model = Model(work.staging, "fusion", context.settings.lang, splitter=context.splitter)
        model.write_json(FILE, fit_fusion(context, reviews))
        model.save()
