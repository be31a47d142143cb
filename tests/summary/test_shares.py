"""Whether two shares differ by more than chance."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from rulekit.summary.shares import chances


@pytest.mark.parametrize("sizes", [(1, 9), (7, 5), (40, 300), (30_000, 500_000)])
def test_a_chance_is_twice_fishers_lesser_tail_for_each_pair(sizes: tuple[int, int]) -> None:
    chance = np.random.default_rng(1)
    drawn = chance.binomial(np.array(sizes)[:, None], chance.uniform(0.2, 0.22, (2, 4)))
    for first, second in [*drawn.T, (0, 5), (1, 0), (sizes[0], 1), sizes]:
        table = [[first, sizes[0] - first], [second, sizes[1] - second]]
        tail = min(fisher_exact(table, side).pvalue for side in ("less", "greater"))
        found = chances(np.array([[first] * 2, [second] * 2]), sizes)
        assert found == pytest.approx([min(4 * tail, 1)] * 2, rel=1e-6, abs=1e-300)
