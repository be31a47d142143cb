"""Telling languages apart, and noticing a review that is clearly not in English."""

from collections import defaultdict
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
_SURE = 0.6
_SAME = {"wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar", "nn": "no", "bs": "hr"}
_PRIORS = dict.fromkeys("ar de es fr hi id it ja ko nl pl pt ru th tr vi zh".split(), 10) | {
    "en": 30
}
"""A few words fit many languages, and are more likely to be in one that many people write."""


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
    ranked = _ranked(words)
    (code, chance), (_, next_chance) = ranked[:2]  # close kin, as Malay and Indonesian, share it
    doubt = sum(share for name, share in ranked if name in _NOT_FOREIGN)
    clear = chance + next_chance >= _LEAST_CHANCE and doubt <= _MOST_ENGLISH_CHANCE
    return str(code) if clear else None


def language_of(text: str, lexicons: Lexicons) -> str | None:
    """The code of the text's likeliest language, however short it is, or None for English."""
    words = _WORD.findall(text.lower())
    ranked = _ranked(words) if words else []
    # Dutch and Portuguese share small words with English, so a sure identifier overrules those.
    if not ranked or (ranked[0][1] < _SURE and _has_english(words, lexicons)):
        return None
    chances: dict[str, float] = defaultdict(float)
    for name, chance in ranked:
        code = "en" if name in _NOT_FOREIGN else _SAME.get(name, name)
        chances[code] += chance * _PRIORS.get(code, 1)
    code = max(chances, key=chances.__getitem__)
    # Names, slang and Hindi in Latin letters each look faintly like some rare language.
    if code not in _PRIORS and "".join(words).isascii() and not other_language(text, lexicons):
        return None
    return None if code == "en" else code


def _ranked(words: list[str]) -> list[tuple[str, float]]:
    # A word that is typed over and over would outvote the rest.
    return list(_identifier().rank(" ".join(dict.fromkeys(words))[:_SAMPLE]))


def _has_english(words: list[str], lexicons: Lexicons) -> bool:
    """Whether common English words are spread out or bunched, or most are in a dictionary."""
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
