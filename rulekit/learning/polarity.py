"""Which new words are opinion words, and their signs: a vote of scorers, conjunctions and stars."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from rulekit.files.stars import read_stars
from rulekit.learning.usage import Usage, Use
from rulekit.lexicon import Lexicon

_LEAST_SHARE = 0.5
"""A word that judges in no more of its mentions would make a false opinion of the others."""
_TIE, _READING, _STARS, _CONTEXT = 1.5, 1.0, 1.0, 1.0
"""What one vote of each kind weighs. The last two weigh so much in an evenly split corpus."""
_ENOUGH = 2.5
_ENOUGH_FOR_AN_ASPECT = 3.0
_ONE_SIDED = 0.8
_RARE = 4
"""A word that judges in fewer reviews than this must have no vote against its sign."""

_Votes = dict[int, float]


def judging_words(usage: Usage, support: int) -> set[str]:
    """The words that judge often enough, and in most of their mentions.

    A verb or an adverb has more uses than other words have, and needs one more witness.
    """
    plain = {word for word, tag in usage.tags if tag not in ("VERB", "ADV")}
    return {
        word
        for word, count in usage.judging.items()
        if count >= support + (word not in plain)
        if count > _LEAST_SHARE * (usage.mentions[word] - usage.unclear[word] / 2)
    }


def polarities(usage: Usage, words: Collection[str], seeds: Lexicon) -> dict[tuple[str, str], int]:
    """Signs by (word, aspect). The aspect is empty unless the sign depends on it."""
    votes: dict[tuple[str, str], _Votes] = defaultdict(lambda: defaultdict(float))
    for use, sign, weight in sorted(_votes(usage)):
        for aspect in {"", use.aspect} if use.word in words else ():
            votes[use.word, aspect][sign * use.turn] += weight
    known = {
        tie.other: 1 if score > 0 else -1
        for tie in usage.ties
        if (score := next((e.score for e in seeds.entries(tie.other) if not e.aspects), None))
    }
    signs: dict[tuple[str, str], int] = {}
    while True:
        joined: dict[str, Counter[int]] = defaultdict(Counter)
        for tie, count in usage.ties.items():
            if tie.other in known:
                joined[tie.word][tie.sign * known[tie.other]] += count
        found = {}
        for word in (word for word in words if (word, "") not in signs):
            cast = {sign: votes[word, ""][sign] + _TIE * joined[word][sign] for sign in (1, 0, -1)}
            if sign := _decide(cast, _ENOUGH, rare=usage.judging[word] < _RARE):
                found[word] = sign
        if not found:
            break
        known = found | known
        signs |= {(word, ""): sign for word, sign in found.items()}
    for (word, aspect), cast in votes.items():
        sign = _decide(cast, _ENOUGH_FOR_AN_ASPECT) if aspect else 0
        if sign and sign != signs.get((word, "")):
            signs[word, aspect] = sign
    return signs


def _votes(usage: Usage) -> Iterator[tuple[Use, int, float]]:
    """Each use with a sign that it is seen with, and the weight of that."""
    for (use, sign), count in usage.readings.items():
        yield use, sign, _READING * count
    around = Counter[int]()
    for (_, sign), count in usage.contexts.items():
        around[sign] += count
    for (use, sign), count in usage.contexts.items():
        yield use, sign, _CONTEXT * count * _worth(around, sign)
    sign_of, rated = _signs_of_ratings(usage.ratings), Counter[int]()
    for rating, count in usage.ratings.items():
        rated[sign_of[rating]] += count
    for (use, rating), count in usage.stars.items():
        if sign := sign_of[rating]:
            yield use, sign, _STARS * count * _worth(rated, sign)


def _worth(totals: Mapping[int, int], sign: int) -> float:
    """Most reviews praise, so pleased surroundings show less than displeased ones."""
    return min(1.0, (totals[-sign] + 5) / (totals[sign] + 5))


def _signs_of_ratings(ratings: Counter[str]) -> dict[str, int]:
    """Of five stars, one and two are negative, and four and five positive."""
    cells = sorted(ratings.elements())
    stars = read_stars(cells)
    middle, margin = (stars.highest + stars.lowest) / 2, (stars.highest - stars.lowest) / 5
    return {
        cell: 0 if value is None or abs(value - middle) < margin else 1 if value > middle else -1
        for cell, value in zip(cells, stars.values, strict=True)
    }


def _decide(votes: _Votes, enough: float, rare: bool = False) -> int:
    """The sign that nearly all the votes are for, or 0."""
    sign = 1 if votes[1] > votes[-1] else -1
    if rare and votes[-sign]:
        return 0
    return sign if votes[sign] >= max(enough, _ONE_SIDED * sum(votes.values())) else 0
