"""How far each source is trusted: logistic weights, fitted by ``rulekit train fusion``."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rulekit.plugin.parts import Context

FILE = "fusion.json"
Table = dict[str, float]


@dataclass(frozen=True)
class Weights:
    """The weights of one preset.

    ``trust`` and ``thresholds`` go by the kind of finding. ``sources`` are those that were fitted;
    any other counts at the confidence that it states.
    """

    sources: list[str] = field(default_factory=list)
    trust: dict[str, Table] = field(default_factory=dict)
    thresholds: Table = field(default_factory=dict)
    polarity: Table = field(default_factory=dict)

    @cached_property
    def rules(self) -> frozenset[str]:
        """The ids of the rules that were fitted."""
        names = (name.partition(" ") for table in self.trust.values() for name in table)
        return frozenset(rule for kind, _, rule in names if kind == "rule")

    @classmethod
    def of(cls, context: Context) -> Weights:
        """Those of the user's fusion, else of the user's scorers, else the bundled ones."""
        fusions = [model for model in context.own_models if model.kind == "fusion"]
        for model in (*fusions, *context.models):
            if (model.folder / FILE).exists():
                return cls(**model.read_json(FILE).get(context.settings.preset, {}))
        return cls()


def chance(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    """The logistic model's answer."""
    total = math.fsum([weights.get(name, 0.0) * value for name, value in features.items()])
    return 1 / (1 + math.exp(-max(total, -30)))
