"""What punctuation alone says about sentence boundaries."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from rulekit.text.words import Words

_STOP = regex.compile(r"[\p{Sentence_Terminal}\u2026]+")
_CLOSER = regex.compile(r"[\p{Pe}\p{Pf}]")
_PAUSE = regex.compile(r"[\p{Terminal_Punctuation}\p{Extended_Pictographic}]")
LONGEST_SENTENCE = 128
STOP = 2


def boundary_strength(forms: Sequence[str], word: int) -> int:
    """How likely a sentence is to start at a word: from 0 to 3, with ``STOP`` after a full stop."""
    before = forms[word - 1]
    if before.isascii() and before.isalnum():
        return 0
    if _CLOSER.match(forms[word]) or _STOP.match(forms[word]):
        return 0
    if word > 1 and _CLOSER.match(before):
        before = forms[word - 2]
    if _STOP.fullmatch(before):
        return STOP + forms[word][0].isupper()
    return 1 if _PAUSE.match(before) else 0


def split_sentences(words: Words) -> Iterator[range]:
    """Cut at full stops and line breaks, and wherever a sentence grows too long."""
    count = len(words.form)
    starts = [
        word
        for word in range(count)
        if not word or word in words.breaks or boundary_strength(words.form, word) >= STOP
    ]
    inside = {word for token in words.multiwords for word in token[1:]}
    for start, stop in pairwise([*starts, count]):
        while stop - start > LONGEST_SENTENCE:
            cut = start + LONGEST_SENTENCE
            while cut in inside:
                cut -= 1
            yield range(start, cut)
            start = cut
        yield range(start, stop)
