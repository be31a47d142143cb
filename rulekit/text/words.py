"""Splitting text into words the way Universal Dependencies treebanks do."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import regex

from rulekit.text.markup import strip_markup

if TYPE_CHECKING:
    from rulekit.lexicon import Lexicons

LEXICONS = ("abbreviations", "clitics", "contractions", "prefixes", "units")
"""What the splitter knows of a language."""

_APOSTROPHES = str.maketrans("\u2018\u2019\u00b4\u02bc`", "'''''")
_INVISIBLE = regex.compile(r"[\u00ad\u200b\u2060\ufeff]")
_BLANK_LINE = regex.compile(r"[\u2029\f]|(?:\r\n?+|\n)\s*?[\r\n]")
_LETTER = r"[\p{L}\p{N}]"
_LETTERS = rf"{_LETTER}(?:[\p{{L}}\p{{N}}\p{{M}}\u200c\u200d]|[\u00ad\u200b\u2060]+{_LETTER})*"
_PLAIN = r"[A-Za-z]++(?=,|[ ](?!'))"
"""Most words are bare letters before a space. A row of them is matched at once, and tried first."""
_TOKEN = r"""
    (?P<row>(?!PARTED)PLAIN(?:[ ](?!PARTED)PLAIN)*+) | PLAIN | [,.](?![^ ])
  | (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]']
  | [\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*
  | [\w-]{1,64}(?:\.[\w-]{1,64}){0,3}\.(?i:com|org|edu|gov|docx?|xls|pdf|jpg|html?)\b
  | (?:[:;=]-?[()DPp]+|\(:|<3+|\^_*\^)(?!\w)
  | (?:[A-Za-z]\.){2,8}(?!\w)
  | (?:ABBREVIATIONS)(?!\.)
  | \d{1,4}(?:/\d{1,2}/\d{2,4}|(?:-\d{3})?-\d{4}(?<![12]\d{3}-\d{4})|/\d\d(?<=\d\d/\d\d))(?!\w)
  | \d+(?:[.,:]\d+)+ | \d+(?=(?:UNITS)\b)
  | (?P<clitic>CLITICS)\b | [\p{L}\d][\p{L}\p{M}\d']{0,40}?(?=CLITICS\b)
  | (?:PREFIXES-)?LETTERS(?:['_]LETTERS|(?<=\b\w\w?)&\w\b)*
  | (?:[\p{Extended_Pictographic}\p{Regional_Indicator}][\p{M}\p{Emoji_Modifier}\u200d]*)+
  | [.!?\u2026]+ | (?P<mark>[-*=_+~<>\#$/,])(?P=mark)+
  | [^\s\p{Z}\p{Cc}\p{Cf}\p{M}\p{Cs}]\p{M}*
"""


@dataclass
class Words:
    """The words of a text, as columns.

    ``breaks`` holds each word that opens a paragraph or a line of its own, and ``multiwords``
    the runs of words that are written as one (``is`` and ``n't``).
    """

    form: list[str] = field(default_factory=list)
    start: list[int] = field(default_factory=list)
    end: list[int] = field(default_factory=list)
    breaks: set[int] = field(default_factory=set)
    multiwords: dict[range, str] = field(default_factory=dict)

    def add(self, written: str, start: int, end: int) -> None:
        """Append a word, unless nothing of it can be seen."""
        if form := _tidy(written):
            self.form.append(form)
            self.start.append(start)
            self.end.append(end)

    def add_row(self, forms: list[str], start: int, offsets: Sequence[int]) -> None:
        """Append words that stand one space apart, from ``offsets[start]`` on."""
        self.form += forms
        for form in forms:
            self.start.append(offsets[start])
            start += len(form) + 1
            self.end.append(offsets[start - 1])


class WordSplitter:
    """Splits text of any language; the ``LEXICONS`` tell it the habits of one.

    ``cuts`` gives the places where words meet inside a run of letters, as they do in Chinese.
    """

    def __init__(self, lexicons: Lexicons, cuts: Callable[[str], list[int]] | None = None) -> None:
        def terms(name: str) -> list[str]:
            return sorted(lexicons.get(name).terms(), key=lambda term: (-len(term), term))

        def either(words: list[str]) -> str:
            return f"(?i:{'|'.join(map(regex.escape, words))})" if words else "(?!)"

        self._cuts = cuts
        self._contractions = {
            term.replace(" ", ""): tuple(map(len, term.split())) for term in terms("contractions")
        }
        parts = {
            "ABBREVIATIONS": either(terms("abbreviations")),
            "UNITS": either(terms("units")),
            "PREFIXES": either(terms("prefixes")),
            # Text that was tokenised before has spaces around its apostrophes.
            "CLITICS": regex.sub(r"(?<=\w)'", "[ ]?'", either(terms("clitics"))).replace(
                "'", "'[ ]?"
            ),
            "LETTERS": _LETTERS,
            "PLAIN": _PLAIN,
            # What ends a row. Where there are cuts, any word may have to be parted.
            "PARTED": "" if cuts else rf"{either(list(self._contractions))}\b",
        }
        pattern = regex.sub("|".join(parts), lambda name: parts[name[0]], _TOKEN)
        self._token = regex.compile(pattern, regex.VERBOSE)

    def __call__(self, text: str) -> Words:
        return self.split(*strip_markup(text))

    def split(self, plain: str, offsets: Sequence[int]) -> Words:
        """Split text that is free of markup. Its character ``i`` is reported as ``offsets[i]``."""
        words = Words()
        done = line = 0
        joined = -1
        for match in self._token.finditer(plain.translate(_APOSTROPHES)):
            start, end = match.span()
            gap = plain[done:start]
            if gap != " " and ("\n" in gap or "\r" in gap or _BLANK_LINE.search(gap)):
                # A long line that goes on in lower case was wrapped, not ended.
                wrapped = done - line > 60 and plain[start].islower()
                if not wrapped or _BLANK_LINE.search(gap):
                    words.breaks.add(len(words.form))
                line = start
            done = end
            if match.lastgroup == "row":
                words.add_row(match[0].split(" "), start, offsets)
                continue
            first = len(words.form)
            lengths = self._contractions.get(match[0].lower(), ())
            if self._cuts and not lengths and (cuts := self._cuts(match[0])):
                for opens, closes in pairwise([start, *(start + cut for cut in cuts), end]):
                    words.add(plain[opens:closes], offsets[opens], offsets[closes])
                continue
            for length in (*lengths[:-1], 0):
                stop = start + length if length else end
                words.add(plain[start:stop], offsets[start], offsets[stop])
                start = stop
            if match["clitic"] and first and not gap and words.form[first - 1][-1].isalnum():
                first = first if first - 1 == joined else first - 1
            if len(words.form) - first > 1:
                words.multiwords[range(first, len(words.form))] = "".join(words.form[first:])
                joined = len(words.form) - 1
        return words


def _tidy(form: str) -> str:
    form = form.replace(" ", "")
    return form if form.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", form))
