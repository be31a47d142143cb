"""``rules diff`` and ``rules score``: what rules add, on a corpus and on labelled data."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rulekit.batch.pipeline import Pipeline
from rulekit.batch.progress import tracked
from rulekit.errors import RulekitError
from rulekit.evaluation.matching import as_gold, is_right
from rulekit.files.batches import batches
from rulekit.files.inputs import Inputs, Paths, as_paths, read_options
from rulekit.gold import read_gold
from rulekit.opinions.layers import OPINIONS
from rulekit.opinions.selection import standing
from rulekit.parses.cache import Parses
from rulekit.pipeline.loading import make_context
from rulekit.records import Comparison, Opinion, Phrase, Result, Review


@dataclass(frozen=True)
class Change:
    """An opinion or a comparison that only one of two rule sets finds."""

    gained: bool
    result: Result
    finding: Opinion | Comparison

    def __str__(self) -> str:
        finding, (phrases, verdict) = self.finding, _statement(self.finding)
        spans = [span for span in phrases if span]
        start, end = min(s.start for s in spans), max(s.end for s in spans)
        around = self.result.text[max(0, start - 30) : end + 30]
        words = ", ".join([*(span.text if span else "null" for span in phrases), verdict])
        rules = " ".join(item.name for item in finding.evidence if item.source == "rule")
        sign = "+" if self.gained else "-"
        return " ".join(f"{sign} id {self.result.id} [{words}] {rules}: {around}".split())


def _statement(finding: Opinion | Comparison) -> tuple[tuple[Phrase | None, ...], str]:
    """What a finding says, without its confidence and evidence."""
    if isinstance(finding, Opinion):
        return (finding.aspect, finding.opinion), finding.polarity
    phrases = finding.subject, finding.comparing_word, finding.object, finding.feature
    return phrases, finding.direction


def _findings(result: Result) -> dict[object, Opinion | Comparison]:
    found: list[Opinion | Comparison] = [*result.opinions, *result.comparisons]
    return {_statement(finding): finding for finding in found}


def diff(
    inputs: Paths,
    *,
    before: Paths = (),
    after: Paths = (),
    alone: bool = False,
    workers: int | None = None,
    **settings: Any,
) -> Iterator[Change]:
    """The findings lost and gained from the rules ``before`` to those ``after``.

    Each set is added to the bundled rules, unless ``alone``. The preset defaults to ``rules``.
    """
    options = read_options(settings)
    settings["preset"] = settings.get("preset") or "rules"
    if (not before and not after) or (alone and not (before and after)):
        raise RulekitError("give rules with --before or --after; with --alone, give both.")
    key = "only_rules" if alone else "rules"
    sides: list[dict[str, Any]] = [settings | {key: paths} for paths in (before, after)]
    old, new = (Pipeline(make_context(**side), [OPINIONS]) for side in sides)
    files = Inputs(inputs, options, old.context.plugins)
    for batch in batches(tracked(Parses(old.context)(files, workers), files, "comparing")):
        for results in zip(old.process(batch), new.process(batch), strict=True):
            for result in results:
                if result.error and not all(other.error for other in results):
                    raise RulekitError(f"id {result.id}: {result.error}")
            found = list(map(_findings, results))
            for side, result in enumerate(results):
                changed = (f for said, f in found[side].items() if said not in found[1 - side])
                yield from (Change(bool(side), result, finding) for finding in changed)


@dataclass(frozen=True)
class RuleScore:
    """``unique_recall`` is the share of labels that this rule finds and no other does."""

    rule: str
    found: int
    right: int
    recall: float
    unique_recall: float

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)


def score(gold: Paths, *, workers: int | None = None, **settings: Any) -> list[RuleScore]:
    """Score each rule that emits. Spans need only overlap the labels; polarity must agree."""
    settings["preset"] = settings.get("preset") or "rules"
    labelled = read_gold(as_paths(gold))
    pipeline = Pipeline(make_context(**settings), [OPINIONS])
    ids = [r.id for r in pipeline.context.rules if any(a.kind == "emit" for a in r.actions)]
    found, right, recalled, unique = (Counter[str]() for _ in range(4))
    parsed = Parses(pipeline.context)([Review(review.text) for review in labelled], workers)
    for review, result in zip(
        labelled, tracked(pipeline.pipe(parsed), labelled, "scoring"), strict=True
    ):
        finders: dict[object, set[str]] = {}
        for link in standing(result.graph) if result.graph else ():
            said = as_gold(Opinion.of(result.graph, link))  # type: ignore[arg-type]
            if said.aspect is None and not review.has_opinions:
                continue
            names = {item.name for item in link.evidence if item.source == "rule"}
            labels = [
                label
                for label in review.labels
                if is_right(said, label, review.has_opinions)
                if label.polarity in (None, said.polarity)
            ]
            found.update(names)
            right.update(names if labels else ())
            for label in labels if said.opinion or not review.has_opinions else ():
                finders.setdefault(label, set()).update(names.intersection(ids))
        for names in finders.values():
            recalled.update(names)
            unique.update(names if len(names) == 1 else ())
    total = max(sum(len(review.labels) for review in labelled), 1)
    scores = [RuleScore(n, found[n], right[n], recalled[n] / total, unique[n] / total) for n in ids]
    return sorted(scores, key=lambda row: (-row.found, row.rule))
