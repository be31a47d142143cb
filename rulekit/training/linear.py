"""Fitting linear classifiers, with scikit-learn."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from rulekit.linear import Bag, Floats, Linear

Item = TypeVar("Item")
_MARGIN_TO_LOGIT = 2.5
_MOST_IN_A_BAG = 150_000


def vocabulary(
    samples: Iterable[Iterable[str]], least: int = 2, most: int | None = None
) -> dict[str, int]:
    """Number the ``most`` frequent of the features that occur in at ``least`` so many samples."""
    counts = Counter(feature for sample in samples for feature in set(sample))
    usual = sorted(sorted(f for f, n in counts.items() if n >= least), key=lambda f: -counts[f])
    return {feature: row for row, feature in enumerate(usual[:most])}


def indicator_matrix(samples: Iterable[Iterable[str]], rows: dict[str, int]) -> Any:
    """A sparse matrix with a 1 for each feature that a sample has."""
    columns = [sorted({rows[f] for f in sample if f in rows}) for sample in samples]
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    flat = np.fromiter((column for row in columns for column in row), np.int32)
    ones = np.ones(len(flat), np.float32)
    return sparse.csr_matrix((ones, flat, starts), (len(columns), len(rows)))


def fit_bag(samples: Sequence[Item], features: Callable[[Item], Iterable[str]]) -> tuple[Bag, Any]:
    """A bag of the samples' features, and the sparse matrix of what it makes of them."""
    rows = vocabulary(map(features, samples), most=_MOST_IN_A_BAG)
    present = indicator_matrix(map(features, samples), rows)
    rarity = np.log(len(samples) / np.asarray(present.sum(0))[0]).astype(np.float32) + 1
    return Bag(rows, rarity), normalize(present.multiply(rarity).tocsr())


def fit_linear(
    labels: Sequence[str],
    named: Sequence[Collection[str]] | None = None,
    vectors: Floats | None = None,
    *,
    method: str = "maxent",
    cost: float = 1.0,
    weights: Sequence[float] | None = None,
    least: int = 2,
) -> Linear:
    """Fit maximum entropy or an ``svm``. A higher ``cost`` fits the samples more closely."""
    rows = vocabulary(named or (), least)
    vectors = np.zeros((len(labels), 0), np.float32) if vectors is None else vectors
    centre = vectors.mean(0) if len(labels) else 0  # centred inputs converge in far fewer steps
    inputs = vectors - centre
    if rows:
        inputs = sparse.hstack([indicator_matrix(named or (), rows), inputs], "csr")
    classes = sorted(set(labels))
    fitted = np.zeros((len(classes), inputs.shape[1] + 1), np.float32)
    if len(classes) > 1 and inputs.shape[1]:
        svm = method == "svm"
        learner = (
            LinearSVC(C=cost / 10, random_state=0) if svm else LogisticRegression(C=cost, tol=3e-4)
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            learner.fit(inputs, labels, weights)
        # With two classes there is one row, which is the second's.
        fitted[-len(learner.coef_) :] = np.c_[learner.coef_, learner.intercept_]
        fitted *= _MARGIN_TO_LOGIT if svm else 1
    dense = fitted.T[len(rows) : -1].copy()
    bias = fitted[:, -1] - (centre * dense.T).sum(1)
    return Linear(classes, rows, fitted.T[: len(rows)].copy(), dense, bias)
