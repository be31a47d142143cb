"""How sure a share of reviews is, and whether two shares differ by more than chance."""

import math

import numpy as np
from scipy.special import gammaln, softmax

from rulekit.summary.collection import Numbers

FEWEST_TESTED, CHANCE = 5, 0.05
_Z = 1.96


def wilson(share: float, count: int) -> list[float]:
    """A share with the ends of its 95% interval, in per cent."""
    middle = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    spread = math.sqrt(share * (1 - share) / count + (_Z / (2 * count)) ** 2)
    reach = _Z * spread / (1 + _Z**2 / count)
    return [abs(round(100 * value, 1)) for value in (share, middle - reach, middle + reach)]


def chances(counts: Numbers, sizes: tuple[int, int]) -> Numbers:
    """Fisher's exact test of each pair of counts, times the number of pairs (Bonferroni)."""
    tails = np.array([_tail(first, first + second, *sizes) for first, second in counts.T])
    return (2 * tails * len(tails)).clip(0, 1)


def _tail(count: int, total: int, size: int, other_size: int) -> float:
    """The lesser hypergeometric tail. Importing scipy.stats takes longer than a small report."""
    here = np.arange(total + 1)
    cells = np.array([here, size - here, total - here, other_size - total + here])
    odds = softmax(-gammaln((cells + 1).clip(0)).sum(0))  # gammaln(0) is infinite
    return float(min(odds[: count + 1].sum(), odds[count:].sum()))
