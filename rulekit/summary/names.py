"""Telling which product a phrase names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import regex
import simplemma

from rulekit.files.results import Record
from rulekit.graph import fold
from rulekit.lexicon import Lexicons

REVIEWED = "(the reviewed product)"
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+\+*")
_GENITIVE = regex.compile(r"\s?['\u2019]s?\b|['\u2019]$")
_OPENING = regex.compile(r"(^|[\n\p{Sentence_Terminal}])\W*$")
_GLUED = regex.compile(r"(\p{Ll}{3,})(\p{Lu}\p{Ll}+)")
_INSIDE = regex.compile(r" (?<=\p{Ll},? )([\p{L}\p{M}\p{N}]+)")
_SHORTEST_MISSPELT, _OFTEN_CAPITAL, _MOST_TEXTS = 6, 0.3, 20_000


class Mention(NamedTuple):
    """``named`` is none if only the start of a sentence gives it a capital."""

    name: str
    named: bool | None


class Names:
    def __init__(self, lexicons: Lexicons, lang: str) -> None:
        self._has, self._lang = lexicons.get, lang

    def read(self, text: str, span: Record | None) -> Mention:
        """What a phrase is called. "It", "this one" and no phrase at all are ``REVIEWED``."""
        words = _GENITIVE.sub("", span["text"]).split() if span else []
        opens = bool(span and _OPENING.search(text, max(span["start"] - 4, 0), span["start"]))
        while len(words) > 1 and fold(words[0]) in self._has("determiners"):
            words, opens = words[1:], False
        if not words or (len(words) == 1 and fold(words[0]) in self._has("pronouns")):
            return Mention(REVIEWED, True)
        if fold(words[0]) in self._has("this_product_words"):
            if not any(map(self._is_name, words[1:])):
                return Mention(REVIEWED, True)
            words, opens = words[1:], False
        marked = [at for at, word in enumerate(words) if self._is_name(word)]
        if marked == [0] and opens and not self._is_name(words[0].lower()):
            return Mention(" ".join(words), None)
        # "Old" in "my old Nimbus" is no part of the name.
        return Mention(" ".join(words[marked[0] if marked else 0 :]), bool(marked))

    def real(self, names: Collection[str], texts: Sequence[str]) -> set[str]:
        """Those with a word that can only be a name, to judge by how the reviews write it."""
        if not names:
            return set()
        sample = texts[:: len(texts) // _MOST_TEXTS + 1]
        inside = Counter(chain.from_iterable(map(_INSIDE.findall, sample)))
        uses = Counter[str]()
        for word, count in inside.items():
            uses[fold(word)] += count

        def is_proper(word: str) -> bool:
            lower = fold(word)
            common = (self._has(name) for name in ("fillers", "vague", "product_kinds"))
            stems = lower, lower.removesuffix("s")
            if word.isdecimal() or any(stem in some for some in common for stem in stems):
                return False
            if (glued := _GLUED.fullmatch(word)) and not self._is_name(glued[1]):
                return False  # a line break was lost: "deviceOverall"
            capitals = uses[lower] - inside[lower]
            return self._is_name(lower) or capitals >= _OFTEN_CAPITAL * uses[lower]

        return {n for n in names if any(is_proper(w) for w in _WORD.findall(n) if len(w) > 1)}

    def _is_name(self, word: str) -> bool:
        """It has a capital or a model number, or else is in no dictionary."""
        if word != word.lower() or word.lower() == word.upper():
            return len(word) > 1 and any(map(str.isalpha, word))
        if any(map(str.isdigit, word)):
            return word[0].isalpha()
        try:
            return word.isalpha() and not simplemma.is_known(word, self._lang)
        except ValueError:  # simplemma has no dictionary for this language
            return False


def merge_spellings(written: Iterable[str]) -> dict[str, str]:
    """Each spelling's usual one.

    Case, spaces and hyphens never count. Nor does a plural, a slip of one letter in a long name,
    or a maker's name that is left out before a model number ("G7" for "Canon G7").
    """
    counts = Counter(written)
    words = {name: _WORD.findall(fold(name)) for name in counts}
    keys = {name: "".join(words[name]) or name for name in counts}
    totals = Counter[str]()
    makers: dict[str, set[str]] = defaultdict(set)
    for name, key in keys.items():
        totals[key] += counts[name]
        if any(map(str.isdigit, model := "".join(words[name][1:]))) and not model.isdigit():
            makers[model].add(key)
    leads: dict[str, str] = {}
    near: dict[str, str] = {}
    for key, total in sorted(totals.items(), key=lambda item: (-item[1], len(item[0]), item[0])):
        variants = [key, *_shortened(key)]
        found = (near[v] for v in variants if v in near)
        slip = next(
            (o for o in found if totals[o] >= 3 * total or key == o + "s" or o == key + "s"), key
        )
        leads[key] = slip
        if slip == key:
            near |= {variant: key for variant in variants if variant not in near}
    for key in totals:
        if len(fuller := {leads[other] for other in makers.get(key, ())}) == 1:
            leads[key] = fuller.pop()
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        usual.setdefault(keys[name], name)
    return {name: usual[leads[keys[name]]] for name in counts}


def _shortened(key: str) -> list[str]:
    """With one letter left out. Two spellings that share such a form are one slip apart."""
    if not key.isalpha():  # "D70" and "D70s" are two cameras
        return []
    if len(key) < _SHORTEST_MISSPELT:
        return [key[:-1]] * (key.endswith("s") and len(key) > 3)
    return [key[:at] + key[at + 1 :] for at in range(1, len(key))]
