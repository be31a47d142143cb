"""The polarity of new opinion words, from the words joined to them and the reviews around them."""

from collections import Counter, defaultdict
from collections.abc import Collection

from rulekit.learning.counts import Counts
from rulekit.lexicon import Lexicon

_TIE = 2.0
"""A conjunction counts as much as this many agreeing contexts would in an evenly split corpus."""
_ENOUGH = 3.0
_ONE_SIDED = 0.8


def polarities(
    counts: Counts, words: Collection[str], seeds: Lexicon
) -> dict[tuple[str, str], int]:
    """Signs by (word, aspect). The aspect is empty unless the sign depends on it."""
    totals = Counter[int]()
    for (_, aspect, sign), count in counts.votes.items():
        totals[sign] += count * (not aspect)
    # Most reviews praise, so a pleased context shows less than a displeased one.
    worth = {sign: min(1.0, (totals[-sign] + 5) / (totals[sign] + 5)) for sign in (1, -1)}
    context: dict[tuple[str, str], dict[int, float]] = defaultdict(lambda: {1: 0.0, -1: 0.0})
    for (word, aspect, sign), count in counts.votes.items():
        context[word, aspect][sign] += count * worth[sign]
    known = {
        tie.other: 1 if score > 0 else -1
        for tie in counts.ties
        if (score := next((e.score for e in seeds.entries(tie.other) if not e.aspects), None))
    }
    signs: dict[tuple[str, str], int] = {}
    while True:
        joined: dict[str, Counter[int]] = defaultdict(Counter)
        for tie, count in counts.ties.items():
            if tie.other in known and tie.word not in known:
                joined[tie.word][tie.sign * known[tie.other]] += count
        found = {
            word: sign
            for word in words
            if word not in known
            and (
                sign := _decide({s: context[word, ""][s] + _TIE * joined[word][s] for s in (1, -1)})
            )
        }
        if not found:
            break
        known |= found
        signs |= {(word, ""): sign for word, sign in found.items()}
    by_aspect = {key: sign for key, votes in context.items() if key[1] and (sign := _decide(votes))}
    for (word, aspect), sign in by_aspect.items():
        if word in words and sign != signs.get((word, "")):
            signs[word, aspect] = sign
    return signs


def _decide(weights: dict[int, float]) -> int:
    """The sign that nearly all the evidence is for, or 0."""
    total = weights[1] + weights[-1]
    sign = 1 if weights[1] > weights[-1] else -1
    return sign if weights[sign] >= max(_ENOUGH, _ONE_SIDED * total) else 0
