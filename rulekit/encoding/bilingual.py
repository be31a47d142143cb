"""Word vectors of two languages in one space, and translations for the words that have none."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from rulekit.encoding.table import WordTable, word_key
from rulekit.models import Model

KIND = "embeddings"


@dataclass(frozen=True)
class Bilingual:
    """``translations`` leads from words of ``lang`` to words of ``other``, the best first."""

    lang: str
    other: str
    tables: dict[str, WordTable]
    translations: dict[str, list[str]]

    def add_dictionary(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Add translations after those that are known."""
        for own, foreign in (map(word_key, pair) for pair in pairs):
            known = self.translations.setdefault(own, [])
            known += [foreign] * (foreign not in known)

    def source(self, word: str, lang: str, translate: bool = True) -> tuple[str, str] | None:
        """The language and the word whose vector a word takes: its own, or a translation's."""
        options = [(lang, word)]
        if translate and lang == self.lang:
            options += [(self.other, w) for w in (*self.translations.get(word, ()), word)]
        return next(((code, w) for code, w in options if w in self.tables.get(code, ())), None)

    def coverage(self, words: Iterable[str]) -> str:
        """How many of the distinct words have a vector, before and after translation."""
        distinct = set(words)
        before, after = (
            sum(bool(self.source(word, self.lang, translate)) for word in distinct)
            for translate in (False, True)
        )
        count = max(len(distinct), 1)
        return (
            f"Of {len(distinct):,} distinct words in '{self.lang}', {before / count:.1%} have a "
            f"vector, and {after / count:.1%} with translations."
        )

    def save(self, model: Model) -> None:
        for lang, table in self.tables.items():
            table.save(model, f"words.{lang}")
        model.write_json("translations.json", {"other": self.other, "words": self.translations})

    @classmethod
    def load(cls, model: Model) -> Bilingual:
        stored = model.read_json("translations.json")
        tables = {
            lang: WordTable.load(model, f"words.{lang}") for lang in (model.lang, stored["other"])
        }
        return cls(model.lang, stored["other"], tables, stored["words"])
