"""Fit the weights of a review's sentiment to stars: python recipes/sentiment.py DATA/en"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import rulekit
from rulekit.engine.view import View
from rulekit_vader.sentiment import WEIGHTS, valences

LEAST = 0.15
"""Every weight stays above this, so a review that only complains or praises is labelled so."""
HIGH_STARS = 1.3
"""The weight of a four- or five-star review, since exports have more of them than this sample."""


def main(data: Path) -> None:
    pipeline = rulekit.load()
    reviews = rulekit.read_reviews(
        data / "feedback/train.jsonl.gz", text_column="text", keep="rating"
    )
    rated = [review for review in reviews if review.fields["rating"] in (1, 2, 4, 5)]
    rows = [
        valences(View(r.graph, pipeline.context.lexicons)) for r in pipeline.pipe(rated) if r.graph
    ]
    names = sorted(json.loads(WEIGHTS.read_bytes()))
    parts = np.array([[row.get(name, 0) for name in names] for row in rows])
    high = np.array([review.fields["rating"] > 3 for review in rated])
    shares = np.where(high, HIGH_STARS / high.sum(), 1 / (~high).sum())

    def cost(weights: np.ndarray) -> float:
        """Bounded, since some stars plainly contradict their text."""
        chances = 0.03 + 0.94 * expit(parts @ weights)
        return float(-shares @ np.log(np.where(high, chances, 1 - chances)))

    fitted = minimize(cost, np.ones(len(names)), bounds=[(LEAST, None)] * len(names)).x
    weights = dict(zip(names, fitted.round(2).tolist(), strict=True))
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
