"""How sure a share of reviews is, and whether two shares differ by more than chance."""

import math

import numpy as np
from scipy.stats import hypergeom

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
    first, second = counts
    drawn = sum(sizes), first + second, sizes[0]
    tails = np.minimum(hypergeom.cdf(first, *drawn), hypergeom.sf(first - 1, *drawn))
    return (2 * tails * len(first)).clip(0, 1)
