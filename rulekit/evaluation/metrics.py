"""Precision, recall, accuracy and calibration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Item = TypeVar("Item")


@dataclass
class Counts:
    """How many things were found, how many are labelled, and how many are both."""

    right: int = 0
    found: int = 0
    gold: int = 0

    def add(
        self, found: Sequence[Item], gold: Sequence[Item], agree: Callable[[Item, Item], bool]
    ) -> list[bool]:
        """Count one review, and say which found items are right. A label is credited once."""
        left = list(gold)
        hits = []
        for item in found:
            label = next((label for label in left if agree(item, label)), None)
            hits.append(label is not None)
            if label is not None:
                left.remove(label)
        self.right += sum(hits)
        self.found += len(found)
        self.gold += len(gold)
        return hits

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.gold, 1)

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


@dataclass
class LabelScores:
    """The counts of each label of whole reviews."""

    counts: dict[str, Counts]

    @classmethod
    def of(cls, found: Sequence[str], gold: Sequence[str]) -> "LabelScores":
        """Labels are the same whatever their case."""
        counts = {label.casefold(): Counts() for label in sorted({*found, *gold})}
        for mine, theirs in zip(map(str.casefold, found), map(str.casefold, gold), strict=True):
            counts[mine].found += 1
            counts[theirs].gold += 1
            counts[mine].right += mine == theirs
        return cls(counts)

    @property
    def weighted_f1(self) -> float:
        total = max(sum(count.gold for count in self.counts.values()), 1)
        return sum(count.f1 * count.gold for count in self.counts.values()) / total

    def to_dict(self) -> dict[str, Any]:
        """The scores as JSON values, from 0 to 1."""
        right, gold = (sum(getattr(c, n) for c in self.counts.values()) for n in ("right", "gold"))
        scores = {f"label {label}": count.to_dict() for label, count in self.counts.items()}
        return scores | {"accuracy": right / max(gold, 1), "weighted F1": self.weighted_f1}

    def __str__(self) -> str:
        return table(self.to_dict())


def table(scores: Mapping[str, Any]) -> str:
    """Scores for a person. Shares are in percent, and an error is as it stands."""
    lines = [f"{'':34}precision  recall     F1   found    gold"]
    for name, value in scores.items():
        if isinstance(value, dict):
            shares = (100 * value[key] for key in ("precision", "recall", "f1"))
            row = "{:9.1f}{:8.1f}{:7.1f}{found:8}{gold:8}".format(*shares, **value)
        elif isinstance(value, int):
            row = f"{value:9}"
        else:
            row = f"{value:9.3f}" if name.endswith("error") else f"{100 * value:9.1f}"
        lines.append(f"{name:34}{row}")
    return "\n".join(lines)


def calibration_error(judged: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """The expected gap between confidence and being right, over bins of equal width."""
    gaps = [0.0] * bins
    for confidence, right in judged:
        gaps[min(int(confidence * bins), bins - 1)] += confidence - right
    return sum(map(abs, gaps)) / max(len(judged), 1)
