"""Scoring comparisons."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import eq
from typing import Any

from rulekit.evaluation.metrics import Counts, table
from rulekit.files.labels import Offsets
from rulekit.gold.comparisons import Compared, Element, GoldComparison
from rulekit.records import Comparison, Phrase

_ELEMENTS = ("comparing words", "subjects", "objects", "features")


@dataclass
class ComparisonScores:
    """Elements and quintuples count by exact offsets, so a label with a gap is never matched."""

    counts: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    shares: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))

    def add(self, text: Compared, comparisons: Sequence[Comparison]) -> None:
        """Count one text's comparisons."""
        found, gold = list(map(_as_gold, comparisons)), list(dict.fromkeys(text.comparisons))
        if not text.exact and gold and gold[0].direction in ("better", "worse"):
            lead = _lead(gold[0], comparisons)
            right = (lead >= 0) == (gold[0].direction == "better")
            self.shares["preferred entity accuracy"].append(right)
            self.shares["  decided by a comparison"].append(lead != 0)
            return
        self.shares["sentence accuracy"].append(bool(found) == bool(gold))
        self.counts["comparative sentences"].add([1] * bool(found), [1] * bool(gold), eq)
        if text.exact:
            for at, name in enumerate(_ELEMENTS):
                mine, theirs = (list({c[at] for c in side if c[at]}) for side in (found, gold))
                self.counts[name].add(mine, theirs, eq)
                self.counts["elements"].add(mine, theirs, eq)
            self.counts["quintuples"].add(found, gold, _same)

    def to_dict(self) -> dict[str, Any]:
        """The scores as JSON values, from 0 to 1."""
        shares = {name: sum(hits) / len(hits) for name, hits in self.shares.items()}
        return {name: counts.to_dict() for name, counts in self.counts.items()} | shares

    def __str__(self) -> str:
        return table(self.to_dict())


def _element(phrase: Phrase | None) -> Element:
    return (Offsets(phrase.start, phrase.end),) if phrase else ()


def _as_gold(found: Comparison) -> GoldComparison:
    word, *roles = map(_element, (found.comparing_word, found.subject, found.object, found.feature))
    return GoldComparison(word, roles[0], roles[1], roles[2], found.type, found.direction)


def _same(found: GoldComparison, gold: GoldComparison) -> bool:
    agreed = found.direction == gold.direction and gold.type in (None, found.type)
    return agreed and found[:4] == gold[:4]


def side_of(span: Offsets | None, pair: GoldComparison) -> int:
    """1 for a phrase that is the pair's subject, or stands by it; -1 for its object; else 0."""
    if span is None or not (pair.subject and pair.object):
        return 0
    first, second = (
        max(named[0].start - span.end, span.start - named[0].end)
        for named in (pair.subject, pair.object)
    )
    return 0 if min(first, second) > 20 else 1 if first < second else -1


def _lead(pair: GoldComparison, comparisons: Sequence[Comparison]) -> float:
    """How far the comparisons favour the entity that is named first."""
    lead = 0.0
    for found in comparisons:
        sides = [
            side_of(next(iter(_element(p)), None), pair) for p in (found.subject, found.object)
        ]
        sign = {"better": 1, "worse": -1}.get(found.direction, 0)
        lead += sign * (sides[0] - sides[1]) * found.confidence
    return lead
