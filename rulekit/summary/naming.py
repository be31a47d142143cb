"""A finding as a short phrase, and the phrase that best names an issue."""

import math
from collections import Counter
from collections.abc import Collection as Among
from functools import cache, lru_cache

import regex

from rulekit.graph import KINDS, fold
from rulekit.lexicon import Lexicons
from rulekit.linear import Floats
from rulekit.summary.collection import COMPLAINT, NO_ASPECT, PRAISE, Collection, Numbers
from rulekit.summary.meanings import PHRASES_KEPT, Meanings, unit
from rulekit.summary.terms import WORD

_BREAK = regex.compile(r"[\p{Term}()\n\u2013\u2014\u2026\"]| -|- ")
_NEGATED = " (negated)"
_RARE, _ABSENCE, _USUAL, _MOST_READ = 0.12, 0.2, 0.3, 150
_LONGEST_GAP, _NEGATOR_REACH, _MOST_LETTERS = 3, 4, 80


class Namer:
    def __init__(
        self, findings: Collection, meanings: Meanings, lexicons: Lexicons, wholes: Among[str]
    ) -> None:
        self._findings, self._meanings, self._wholes = findings, meanings, wholes
        self._negators, self._excess = lexicons.get("negators"), lexicons.get("excess")
        self._opinions, self._intensifiers = lexicons.get("opinions"), lexicons.get("intensifiers")
        self._helping = lexicons.get("negated_verbs")
        self._sign, self._negates = cache(self._sign_of), cache(self._is_negator)
        self._sounds_good = cache(self._only_good)
        self._content = lru_cache(PHRASES_KEPT)(self._content_of)
        self._spelt = lru_cache(PHRASES_KEPT)(self._as_sentence)

    def _is_negator(self, word: str) -> bool:
        return fold(word) in self._negators or fold(word).replace("'", "") in self._helping

    def _turned(self, words: list[str]) -> bool:
        return any(self._negates(word) or fold(word) in self._excess for word in words)

    def _content_of(self, phrase: str) -> frozenset[str]:
        """Its lemmas but for those such as "no" and "lack of"."""
        rest = " ".join(word for word in WORD.findall(phrase) if not self._negates(word))
        return frozenset(self._meanings.lemmas(rest)) - self._meanings.fillers

    def _sign_of(self, word: str) -> float:
        spellings = fold(word), *self._meanings.lemmas(word)
        scores = (e.score for term in spellings for e in self._opinions.entries(term))
        return next(filter(None, scores), 0)

    def opinion(self, finding: int) -> str:
        """The opinion's words, from its negator on if that stands before them."""
        findings = self._findings
        text = findings.texts[findings.review[finding]]
        start, end, first, _ = findings.spans[finding, 2:].tolist()
        words = " ".join(text[start:end].split())
        if not findings.negated[finding] or any(map(self._negates, WORD.findall(words))):
            return words
        before = list(WORD.finditer(text, first, start))[-_NEGATOR_REACH:]
        if negator := next((word for word in reversed(before) if self._negates(word[0])), None):
            return " ".join(text[negator.start() : end].split())
        return words + _NEGATED

    def wording(self, finding: int) -> str:
        """The same, but its whole passage where the words alone say the opposite of what is meant.

        In "the sound could be better", the opinion "better" is a complaint.
        """
        words = self.opinion(finding)
        if self._findings.side[finding] == COMPLAINT and self._sounds_good(words):
            return self._findings.quote(finding)
        return words

    def _only_good(self, phrase: str) -> bool:
        words = WORD.findall(phrase)
        signs = list(map(self._sign, words))
        turned = self._turned(words) or phrase.endswith(_NEGATED)
        return len(words) <= 2 and not turned and min(signs, default=0) >= 0 < max(signs, default=0)

    def _phrase(self, finding: int) -> tuple[str, float]:
        """As it was written if aspect and opinion are close, or else put together, at a cost."""
        findings = self._findings
        text, term = (
            findings.texts[findings.review[finding]],
            findings.terms[findings.term[finding]],
        )
        aspect_start, aspect_end, start, end, first, last = findings.spans[finding].tolist()
        opinion, aspect = self.opinion(finding), text[aspect_start:aspect_end]
        if not opinion or opinion != self.wording(finding):
            return text[first:last].rstrip(".!? \n"), 0.2
        if term == NO_ASPECT:
            return opinion, 0.0
        gap = text[min(aspect_end, end) : max(aspect_start, start)]
        written = text[min(aspect_start, start) : max(aspect_end, end)]
        cost = 0.03 * (term in self._wholes)
        judges = KINDS[findings.kind[finding]] == "judgement"
        # "Food poor" lacks a word, and "bad the lag" has one too many.
        cost += 0.08 * (judges and (aspect_start < start) != bool(gap.strip()))
        close = len(gap.split()) <= _LONGEST_GAP and not _BREAK.search(gap)
        if close and opinion in " ".join(written.split()):
            return written, cost
        joined = f"{aspect} {opinion}" if aspect_start < start else f"{opinion} {aspect}"
        return joined, cost + 0.12

    def _faults(self, phrase: str, side: int, happened: bool) -> float:
        """How badly a phrase reads as a heading on its side. What ``happened`` needs no verdict."""
        words, lemmas = WORD.findall(phrase), self._meanings.lemmas(phrase)
        signs = [sign for word in words if not self._negates(word) and (sign := self._sign(word))]
        negated = self._turned(words)
        bad, good = any(sign < 0 for sign in signs), any(sign > 0 for sign in signs)
        if side == COMPLAINT:
            cost = (
                0 if negated or bad else 0.3 if good and not happened else 0.1 / (1 + 2 * happened)
            )
        else:
            cost = (0.1 * (not good) + 0.1 * (negated != bad)) * (side == PRAISE)
        cost += 0.012 * abs(len(words) - 3) + 0.08 * (len(words) == 1)
        cost += 0.25 * ("0" in lemmas) + 0.3 * phrase.endswith(_NEGATED)
        cost += 0.03 * sum(fold(word) in self._intensifiers for word in words)
        cost += 0.06 * sum(not self._meanings.knows(lemma) for lemma in lemmas)
        return cost + 0.2 * bool(_BREAK.search(phrase))

    def name(self, members: Numbers, centre: Floats, side: int) -> str:
        """The wording that is near the issue's centre, is common in it, and reads well."""
        members, particular = members[:_MOST_READ], self._meanings.particular
        counts, costs = Counter[str](), {}
        for finding in members.tolist():
            phrase, cost = self._phrase(finding)
            counts[name := self._spelt(phrase)] += 1
            if name not in costs:
                happened = KINDS[self._findings.kind[finding]] == "event"
                costs[name] = cost + self._faults(name, side, happened)
        findings = self._findings.said(members)
        aspects = {lemma for one in findings for lemma in particular(one.aspect)}
        opinions = [self._content(one.opinion) for one in findings]
        denials = sum(self._negates(one.opinion) for one in findings)
        said = (particular(f"{one.aspect} {one.opinion}") for one in findings)
        uses = Counter(lemma for lemmas in said for lemma in set(lemmas))
        likeness = unit(self._meanings.of_texts(counts)) @ centre

        def merit(name: str, like: float) -> float:
            # "Stained carpet" is a poor name for dirt that most people found elsewhere.
            shares = (uses[lemma] / len(members) for lemma in particular(name))
            usual = sum(_RARE * min(share / _USUAL - 1, 0.5) for share in shares)
            if (content := self._content(name)) <= aspects:
                # So is "No staff" for staff who are rude, but "not refunded" backs "No refund".
                share = (denials + sum(bool(words & content) for words in opinions)) / len(members)
                usual += _ABSENCE * min(share / _USUAL - 1, 0)
            return like + usual + 0.05 * math.log(counts[name]) - costs[name]

        return max(zip(counts, likeness.tolist(), strict=True), key=lambda pair: merit(*pair))[0]

    def _as_sentence(self, phrase: str) -> str:
        """No shouting, and no capitals but those of names and abbreviations."""

        def lowered(match: regex.Match[str]) -> str:
            word = match[0]
            short = word.isupper() and len(word) <= 2 and not phrase.isupper()
            mixed = not (word.isupper() or word[1:].islower())
            known = self._meanings.knows(self._meanings.lemmas(word)[0])
            return word.lower() if known and not (short or mixed) else word

        phrase = WORD.sub(lowered, " ".join(phrase.split()))
        if len(phrase) > _MOST_LETTERS:
            phrase = phrase[:_MOST_LETTERS].rsplit(" ", 1)[0] + "\u2026"
        return phrase[:1].upper() + phrase[1:] if phrase[1:2].islower() else phrase
