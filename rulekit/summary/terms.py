"""One spelling for all the ways to write a term."""

from functools import cache

import regex
import simplemma

from rulekit.display.quotes import readable
from rulekit.encoding.table import word_key
from rulekit.graph import fold

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['\u2019]\p{L}+)?")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\p{M}*")


def _lemma(word: str, lang: str) -> str:
    try:
        return fold(simplemma.lemmatize(word, lang))
    except ValueError:  # simplemma has no dictionary for this language
        return word


class Terms:
    """Calling it gives a phrase in lower case, with its last word as a lemma."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._term, self._plain = cache(self._make), cache(self._plain_lemma)
        self.of_aspect = cache(self._of_aspect)

    def __call__(self, phrase: str, lang: str | None = None) -> str:
        return self._term(phrase, lang or self._lang)

    def _of_aspect(self, written: str, lang: str | None) -> str:
        """The term for words as a record has them, with any markup."""
        return self(readable(written).text, lang)

    def lemmas(self, text: str) -> list[str]:
        """One for each word. "Won't" is "wont", as people also type it, and any number is 0.

        In a script without spaces, each character stands for a word.
        """
        text = text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)
        return list(map(self._plain, WORD.findall(text)))

    def _plain_lemma(self, word: str) -> str:
        if word.isdecimal():
            return "0"
        word = word_key(word).removesuffix("'s")
        return word.replace("'", "") if "'" in word else _lemma(word, self._lang)

    def _make(self, phrase: str, lang: str) -> str:
        words = WORD.findall(word_key(phrase))
        if not words:
            return phrase.strip()
        # "Lighting" and "parking" are things in their own right.
        last = words[-1] if words[-1].endswith("ing") else _lemma(words[-1], lang)
        return " ".join([*words[:-1], last])
