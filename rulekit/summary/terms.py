"""One spelling for all the ways to write a term."""

from functools import cache

import regex
import simplemma

from rulekit.encoding.table import word_key

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?")


class Terms:
    """Calling it gives a phrase in lower case, with its last word as a lemma."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._term = cache(self._make)

    def __call__(self, phrase: str) -> str:
        return self._term(phrase)

    def _make(self, phrase: str) -> str:
        words = _WORD.findall(word_key(phrase))
        if not words:
            return phrase.strip()
        try:
            lemma = simplemma.lemmatize(words[-1], self._lang).casefold()
        except ValueError:  # simplemma has no dictionary for this language
            lemma = words[-1]
        # "Lighting" and "parking" are things in their own right.
        return " ".join([*words[:-1], words[-1] if words[-1].endswith("ing") else lemma])
