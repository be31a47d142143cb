"""Noticing a review that is clearly not in English."""

import pycld2
import regex

from rulekit.lexicon import Lexicons

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,3}|\p{L}[\p{L}\p{M}']*")
_FEWEST_WORDS = 6
_MOST_ENGLISH = 0.15


def other_language(text: str, lexicons: Lexicons) -> str | None:
    """The code of the text's language, unless it is English, short, mixed or in doubt."""
    words = _WORD.findall(text.lower())
    if len(words) < _FEWEST_WORDS:
        return None
    reliable, _, ranked = pycld2.detect(" ".join(words), isPlainText=True)
    (_, code, share, _), *others = ranked
    if not reliable or code in ("en", "un") or share < 90 or any(o[1] == "en" for o in others):
        return None
    known = [lexicons.get(name) for name in ("function_words", "opinions", "aspects")]
    english = sum(any(word in lexicon for lexicon in known) for word in words)
    return None if english > max(1, _MOST_ENGLISH * len(words)) else str(code)
