"""The analyst's own categories, in place of the topics."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import regex

from rulekit.disk.cells import unguard
from rulekit.disk.columns import ERROR, find_column
from rulekit.errors import RulekitError
from rulekit.files.tables import tables
from rulekit.linear import Floats
from rulekit.summary.collection import Collection, Numbers, chunks
from rulekit.summary.meanings import Meanings, Said, unit
from rulekit.summary.topics import OTHER, OVERALL

_SEPARATOR = regex.compile(r"[,;|\n]|(?<=\p{Sentence_Terminal})\s")
_NEAR_ENOUGH, _TOPIC_SHARE, _SENTENCE = 0.43, 0.4, 0.35
_IN_FINDING, _IN_SENTENCE, _LONGEST_TERM = 1.0, 0.1, 3


def read_categories(file: Path) -> dict[str, list[str]]:
    """Each category's examples: its name, and what the other cells of its rows hold."""
    found: dict[str, list[str]] = {}
    spellings: dict[str, str] = {OTHER.casefold(): OTHER}
    for source, names, rows in tables(file, "category"):
        column, name = find_column("category", names, source, "A table of categories"), ""
        for row in rows:
            if ERROR in row:
                raise RulekitError(row[ERROR])
            # An empty cell goes on from the one above, as when cells are merged.
            name = " ".join(unguard(row[column]).split()) or name
            cells = (unguard(cell) for key, cell in row.items() if key != column)
            examples = [part.strip() for cell in cells for part in _SEPARATOR.split(cell)]
            if name:
                name = spellings.setdefault(name.casefold(), name)
                found.setdefault(name, [name] * (name != OTHER)).extend(filter(None, examples))
    if not any(found.values()):
        raise RulekitError(f"{file} names no category. It needs rows of 'category' and 'examples'.")
    return {name: examples for name, examples in found.items() if examples}


class Sorter:
    """A finding goes to the category that has its words, or else to the one nearest in meaning."""

    def __init__(self, categories: Mapping[str, Sequence[str]], meanings: Meanings) -> None:
        self.names, self._meanings = list(dict.fromkeys([*categories, OTHER])), meanings
        self.replaced = meanings.topics
        examples = [example for some in categories.values() for example in some]
        sizes = np.array(list(map(len, categories.values())))
        self._starts = sizes.cumsum() - sizes
        self._vectors = self._meaning([Said("", example, example) for example in examples])
        self._centres = unit(np.add.reduceat(self._vectors, self._starts))
        self._terms: dict[tuple[str, ...], set[int]] = {}
        for number, some in enumerate(categories.values()):
            for example in filter(meanings.particular, some):
                self._terms.setdefault(tuple(meanings.lemmas(example)), set()).add(number)
        self._firsts = {term[0] for term in self._terms}

    def _meaning(self, said: Sequence[Said], stated: Sequence[str] = ()) -> Floats:
        """The words' vector, beside the chances of the topics, which know what belongs together."""
        aspects, opinions, sentences = map(self._meanings.of_texts, zip(*said, strict=True))
        words = unit(aspects + opinions)
        if not self._meanings.topics:
            return words
        words = unit(words + _SENTENCE * unit(sentences))
        topics = self._meanings.topic_chances(said)
        if stated:
            topics += np.equal.outer(stated, self._meanings.topics)
        return np.hstack([(1 - _TOPIC_SHARE) ** 0.5 * words, _TOPIC_SHARE**0.5 * unit(topics)])

    def _named_in(self, text: str) -> list[int]:
        lemmas = self._meanings.lemmas(text)
        starts = (start for start, lemma in enumerate(lemmas) if lemma in self._firsts)
        ends = ((start, start + n + 1) for start in starts for n in range(_LONGEST_TERM))
        return [n for start, end in ends for n in self._terms.get(tuple(lemmas[start:end]), ())]

    def sort(self, said: Sequence[Said], topics: Sequence[str]) -> Numbers:
        """Places in ``names``. A bare verdict belongs to no category unless one has its words."""
        vectors = self._meaning(said, topics)
        nearest = np.maximum.reduceat(vectors @ self._vectors.T, self._starts, 1)
        scores = (nearest + vectors @ self._centres.T) / 2
        scores[[topic == OVERALL for topic in topics]] *= 0.5
        for row, (aspect, opinion, sentence) in zip(scores, said, strict=True):
            row[self._named_in(sentence)] += _IN_SENTENCE
            row[self._named_in(f"{opinion} {aspect} {opinion}")] += _IN_FINDING
        return np.where(scores.max(1) >= _NEAR_ENOUGH, scores.argmax(1), self.names.index(OTHER))


def sort_into(findings: Collection, sorter: Sorter) -> None:
    """Make the categories the topics. A topic that a person set to a category's name stays."""
    places = {name: place for place, name in enumerate(sorter.names)}
    stated = np.array([places.get(topic, -1) for topic in findings.topics], int)
    stated[[topic in (*sorter.replaced, OTHER) for topic in findings.topics]] = -1
    sorted_ = stated[findings.topic]
    for part in chunks(np.flatnonzero(sorted_ < 0)):
        topics = [findings.topics[topic] for topic in findings.topic[part].tolist()]
        sorted_[part] = sorter.sort(findings.said(part), topics)
    findings.topic, findings.topics = sorted_, sorter.names
