"""Words as an encoder reads them: word pieces and letter case, in windows of bounded length."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tokenizers import Tokenizer

WINDOW = 128
"""The most pieces that are encoded together."""

SHAPES = 4
_MOST_PIECES_A_WORD = 6
_DRAWN_OUT = re.compile(r"([A-Za-z])\1{2,}")
"""An encoder knows "good", and makes nothing of the pieces of "goooood"."""
_QUOTES = str.maketrans("\u2018\u2019\u00b4\u201c\u201d", "'''\"\"")


class Encoded(NamedTuple):
    """A window's pieces and their letter case, with each word's first and last piece."""

    pieces: list[int]
    shapes: list[int]
    first: list[int]
    last: list[int]


class Pieces:
    """Cuts words into the pieces of a Hugging Face tokenizer."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        marks = tokenizer.encode("").ids
        self._open, self._close = marks[:1], marks[1:]
        self._unknown = tokenizer.encode("\U0001f642", add_special_tokens=False).ids[:1]
        self._word = lru_cache(maxsize=100_000)(self._cut)

    def _cut(self, word: str) -> tuple[list[int], list[int]]:
        # Byte-level vocabularies mark the start of a word by the space before it.
        text = " " + _DRAWN_OUT.sub(r"\1\1", word[:100]).translate(_QUOTES)
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids or self._unknown
        if len(ids) > _MOST_PIECES_A_WORD:
            ids = ids[: _MOST_PIECES_A_WORD - 1] + ids[-1:]
        shape = 2 if word.isupper() and len(word) > 1 else 1 if word[:1].isupper() else 0
        return ids, [shape] + [SHAPES - 1] * (len(ids) - 1)

    def length(self, word: str) -> int:
        """The number of pieces in a word."""
        return len(self._word(word)[0])

    def encode(self, words: Sequence[str]) -> Encoded:
        """Encode one window."""
        pieces, shapes = list(self._open), [0] * len(self._open)
        first, last = [], []
        for ids, shape in map(self._word, words):
            first.append(len(pieces))
            pieces += ids
            shapes += shape
            last.append(len(pieces) - 1)
        return Encoded(pieces + self._close, shapes + [0] * len(self._close), first, last)

    def windows(self, words: Sequence[str], strength: Callable[[int], float]) -> Iterator[range]:
        """Cover the words with windows, each cut before the word of greatest ``strength``."""
        before = [0, *accumulate([len(ids) for ids, _ in map(self._word, words)])]
        start = 0
        while (stop := bisect_right(before, before[start] + WINDOW) - 1) < len(words):
            # A cut near the start would leave a scrap, and the rest still too long.
            cut = max(range(stop, start + (stop - start) // 8, -1), key=strength)
            yield range(start, cut)
            start = cut
        if start < len(words):
            yield range(start, len(words))
