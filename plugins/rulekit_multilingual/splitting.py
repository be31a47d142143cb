"""Words for every language of the model, also where spaces do not mark them."""

from collections.abc import Iterator
from functools import lru_cache

import regex
from tokenizers import Tokenizer

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Myanmar}\u30fc\uff70\uff9e\uff9f"
_RUNS = regex.compile(rf"([{UNSPACED}][{UNSPACED}\p{{M}}]*)|[^{UNSPACED}]+")
_ELIDED = regex.compile(
    r"(?i)(?:[cdjlmnst]|\w*qu|un|\w{1,3}ll|quest)['\u2019\u00b4`](?=[aeiouhyàâèéêîôœ])"
)
_ARABIC_PREFIX = regex.compile(r"[وفبكل](?=\p{Arabic}{2})")
# The article, but not the same letters in "father", "adult", "worn out" or "balloon".
_ARABIC_ARTICLE = regex.compile(r"(?<=[وفب])ال(?!(?:د|دي|دة|دتي|غ|غة|غين|ية|ون)$)\w{2}")
# A mark belongs to the letter before it, and these Thai vowels to a neighbour.
_BOUND = regex.compile(r"[\p{M}\u0e30\u0e32\u0e33\uff9e\uff9f]|(?<=[\u0e40-\u0e44])")


class Cutter:
    """Says where a run of letters falls into words, by the pieces that the encoder knows."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._first_piece = lru_cache(maxsize=50_000)(lambda word: self._starts(word)[1:2])

    def __call__(self, letters: str) -> list[int]:
        """The places inside the letters at which a new word starts."""
        return sorted(set(self._cuts(letters)) - {0})

    def _cuts(self, letters: str) -> Iterator[int]:
        if elided := _ELIDED.match(letters):
            yield elided.end()
        elif _ARABIC_PREFIX.match(letters):
            if _ARABIC_ARTICLE.match(letters, 1) or (
                letters[0] == "و" and self._first_piece(letters) == [1]
            ):
                yield 1
        elif not letters.isascii():
            for run in _RUNS.finditer(letters):
                yield run.start()
                starts = self._starts(run[1]) if run[1] else ()
                yield from (run.start() + at for at in starts if not _BOUND.match(run[1], at))

    def _starts(self, letters: str) -> list[int]:
        offsets = self._tokenizer.encode(f" {letters}", add_special_tokens=False).offsets
        return sorted({max(start - 1, 0) for start, _ in offsets})
