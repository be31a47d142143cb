"""Precision, recall, accuracy and calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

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


def calibration_error(judged: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """The expected gap between confidence and being right, over bins of equal width."""
    gaps = [0.0] * bins
    for confidence, right in judged:
        gaps[min(int(confidence * bins), bins - 1)] += confidence - right
    return sum(map(abs, gaps)) / max(len(judged), 1)
