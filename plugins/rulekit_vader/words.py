"""VADER's word lists as lexicon sources."""

from collections.abc import Iterator
from functools import cache

from vaderSentiment.vaderSentiment import BOOSTER_DICT, SentimentIntensityAnalyzer

from rulekit.lexicon import Entry, Source
from rulekit.lexicon.entries import LIBRARY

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


def picture_valence(token: str) -> float:
    """The valence of an emoticon, or the mean of the distinct emoji in a token."""
    lexicon, names = analyser().lexicon, analyser().emojis
    if token.isascii():
        return float(lexicon.get(token.lower(), 0))
    pictures = [names[character] for character in dict.fromkeys(token) if character in names]
    valences = [sum(lexicon.get(word, 0) for word in name.split()) for name in pictures]
    return float(sum(valences) / max(len(valences), 1))
