"""Counting the votes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rulekit.api.models import Floats, softmax

FILE = "vote.json"


@dataclass(frozen=True)
class Vote:
    """``members`` are the voters that count. ``boosts`` lift the chances of the rarer labels."""

    labels: list[str]
    members: list[str]
    soft: bool
    boosts: list[float]

    def decide(self, logits: Mapping[str, Floats]) -> tuple[np.ndarray, Floats]:
        """The winning label's index and the mean chances, for one text or for rows of them."""
        chances = np.stack([softmax(logits[member]) for member in self.members])
        mean = chances.mean(0)
        if self.soft:
            return (mean * self.boosts).argmax(-1), mean
        ballots = (chances == chances.max(-1, keepdims=True)).sum(0)
        return (ballots + mean / 2).argmax(-1), mean  # the chances only break ties
