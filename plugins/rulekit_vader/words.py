"""VADER's word lists as lexicon sources."""

from collections.abc import Iterator
from functools import cache

from vaderSentiment.vaderSentiment import BOOSTER_DICT, SentimentIntensityAnalyzer

from rulekit.api.lexicons import LIBRARY, Entry, Lexicon, Source

_QUALITIES = frozenset({"ADJ", "ADV"})
_CONTENT = _QUALITIES | {"NOUN", "VERB", "INTJ"}


@cache
def analyser() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def sources() -> list[Source]:
    # VADER's scores were rated by people, so they go before TextBlob's.
    return [
        Source("opinions", "vader", _opinions, LIBRARY + 1),
        Source("intensifiers", "vader", lambda: (Entry(*item) for item in BOOSTER_DICT.items())),
    ]


def _opinions() -> Iterator[Entry]:
    # Its mild nouns and verbs (support, play, cut) are mostly plain description in a review.
    for word, score in analyser().lexicon.items():
        if word.isalpha() and abs(score) >= 1:
            yield Entry(word, score, _CONTENT if abs(score) >= 2.3 else _QUALITIES)


def picture_valence(token: str, emoji: Lexicon) -> float:
    """The valence of an emoticon, or the mean of the distinct emoji in a token that have one."""
    if token.isascii():
        return float(analyser().lexicon.get(token.lower(), 0))
    valences = [
        e.score or 0 for picture in dict.fromkeys(token) for e in emoji.entries(picture)[:1]
    ]
    return sum(valences) / max(len(valences), 1)
