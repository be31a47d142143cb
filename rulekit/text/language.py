"""Telling languages apart, and noticing a review that is clearly not in English."""

from functools import cache
from typing import Any

import regex

from rulekit.lexicon import Lexicons

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,3}|\p{L}[\p{L}\p{M}']*")
_FEWEST_WORDS = 6
_MOST_ENGLISH = 0.15
_STRETCH, _ENGLISH_IN_STRETCH = 5, 3
_MOST_IN_DICTIONARY = 0.7
_LEAST_CHANCE, _MOST_ENGLISH_CHANCE = 0.75, 0.01
_NOT_FOREIGN = ("en", "pcm", "zxx")
"""English, a creole that noisy English resembles, and the code of no language."""
_SAMPLE = 2_000


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def likeliest_language(text: str) -> str:
    """The code of the language that a text is most like."""
    return str(_identifier().classify(text)[0])


def other_language(text: str, lexicons: Lexicons) -> str | None:
    """The code of the text's language, unless it is English, short, mixed or in doubt."""
    words = _WORD.findall(text.lower())
    # Loading the identifier takes half a second, and English should seldom pay for it.
    if len(words) < _FEWEST_WORDS or _has_english(words, lexicons):
        return None
    # A word that is typed over and over would outvote the rest.
    ranked = _identifier().rank(" ".join(dict.fromkeys(words))[:_SAMPLE])
    (code, chance), (_, next_chance) = ranked[:2]  # close kin, as Malay and Indonesian, share it
    doubt = sum(share for name, share in ranked if name in _NOT_FOREIGN)
    clear = chance + next_chance >= _LEAST_CHANCE and doubt <= _MOST_ENGLISH_CHANCE
    return str(code) if clear else None


def _has_english(words: list[str], lexicons: Lexicons) -> bool:
    """Whether common English words are spread through it or bunched, or most are in a dictionary."""
    known = [lexicons.get(name) for name in ("function_words", "opinions", "aspects")]
    places: list[int] = []
    for place, word in enumerate(words):
        if any(word in lexicon for lexicon in known):
            places.append(place)
            last = places[-_ENGLISH_IN_STRETCH:]
            bunched = len(last) == _ENGLISH_IN_STRETCH and place - last[0] < _STRETCH
            if bunched or len(places) > max(1, _MOST_ENGLISH * len(words)):
                return True
    from simplemma import is_known

    distinct = list(dict.fromkeys(words))[: _SAMPLE // 10]
    listed = sum(is_known(word, "en", low_memory=True) for word in distinct)
    return listed >= _MOST_IN_DICTIONARY * len(distinct)
