"""How many stars each issue costs."""

import numpy as np

from rulekit.summary.collection import COMPLAINT, Collection, Numbers

_ROUNDS, _PRIOR = 20, 5


def stars_lost(
    findings: Collection, issues: Numbers, verdicts: Numbers, stars: Numbers, top: float
) -> Numbers:
    """For each complaint, the part of its review's missing stars that is put down to its issue.

    Missing are the stars below the mean of reviews without complaints. A review's issues share them
    by their severity, which is in turn the mean of an issue's shares. So a quibble that appears
    beside a breakdown takes little of the blame. A complaint in no issue stands for its topic.
    """
    blamed = (findings.side == COMPLAINT) & (findings.other == 0)
    counted = ~np.isnan(stars) & (findings.original == np.arange(findings.size))
    content = counted & (np.bincount(findings.review[blamed], minlength=findings.size) == 0)
    usual = (stars[content].sum() + top) / (content.sum() + 1)
    chosen = np.flatnonzero(blamed & ~verdicts & ~np.isnan(stars)[findings.review])
    lost = np.zeros(len(blamed))
    if not len(chosen):
        return lost
    causes = np.where(issues >= 0, issues + len(findings.topics), findings.topic)[chosen]
    pairs, places = np.unique(
        findings.review[chosen].astype(np.int64) << 32 | causes, return_inverse=True
    )
    reviews, causes = pairs >> 32, pairs & 0xFFFFFFFF
    missing, weights = usual - stars[reviews], counted[reviews]
    severity = np.ones(causes.max() + 1)
    for _ in range(_ROUNDS):
        shares = missing * severity[causes] / np.bincount(reviews, severity[causes])[reviews]
        totals = np.bincount(causes, shares * weights) + _PRIOR * shares.mean()
        severity = (totals / (np.bincount(causes, weights) + _PRIOR)).clip(0.01)
    lost[chosen] = shares[places]
    return lost.round(2)
