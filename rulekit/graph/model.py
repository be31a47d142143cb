"""The graph of one review."""

from __future__ import annotations

import os
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from rulekit.graph.findings import Mark, Ruling, Verdict, Veto
from rulekit.graph.layers import Evidence, Label, Link, Relation, Scores, Span, Vectors

if TYPE_CHECKING:
    import networkx as nx

ROOT = -1
"""The ``head`` of a word that has none."""

COLUMNS = ("form", "start", "end", "lemma", "upos", "xpos", "feats", "head", "deprel")
LAYER_KINDS = (
    "scores",
    "vectors",
    "spans",
    "links",
    "relations",
    "labels",
    "values",
    "marks",
    "vetoes",
    "rulings",
    "verdicts",
)


def fold(text: str) -> str:
    """The spelling in which words are compared, whatever their case, accents' coding or quotes."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u2019", "'")
    return text.casefold()


_fold_word = lru_cache(20_000)(fold)
"""Graphs then share their spellings, whose hashes are worked out once."""


class Word(NamedTuple):
    """One word, as a parser gives it. ``head`` counts from 1 in the sentence; 0 is the root."""

    form: str
    start: int
    end: int
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: int = 0
    deprel: str = "_"


@dataclass(eq=False)
class Graph:
    """Words, dependency edges and the layers that stages add.

    A word is an index into the columns, which have the CoNLL-U names: ``graph.lemma[3]``.
    Indexes run through the whole review, and ``start`` and ``end`` count code points of ``text``.
    """

    text: str
    form: list[str] = field(default_factory=list)
    start: list[int] = field(default_factory=list)
    end: list[int] = field(default_factory=list)
    lemma: list[str] = field(default_factory=list)
    upos: list[str] = field(default_factory=list)
    xpos: list[str] = field(default_factory=list)
    feats: list[str] = field(default_factory=list)
    head: list[int] = field(default_factory=list)
    deprel: list[str] = field(default_factory=list)
    children: list[list[int]] = field(default_factory=list)
    folded: list[str] = field(default_factory=list)
    """The case-folded form, with a straight apostrophe."""
    term: list[str] = field(default_factory=list)
    """The case-folded lemma, or form where there is no lemma: the key into lexicons."""
    sentences: list[range] = field(default_factory=list)
    sentence_of: list[range] = field(default_factory=list)
    multiwords: dict[range, str] = field(default_factory=dict)
    """The written form of each token that holds several words, such as French ``du``."""
    scores: dict[str, Scores] = field(default_factory=dict)
    vectors: dict[str, Vectors] = field(default_factory=dict)
    spans: dict[str, list[Span]] = field(default_factory=dict)
    links: dict[str, list[Link]] = field(default_factory=dict)
    relations: dict[str, list[Relation]] = field(default_factory=dict)
    labels: dict[str, Label] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    """The value of each ``Field``: one for the review, or a list with one for each finding."""
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    vetoes: dict[str, list[Veto]] = field(default_factory=dict)
    rulings: dict[str, list[Ruling]] = field(default_factory=dict)
    verdicts: dict[str, list[Verdict]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.form)

    def add_sentence(self, words: Iterable[Word]) -> range:
        """Append a sentence and return the indexes of its words."""
        columns = list(zip(*words, strict=True))
        return self.add_columns(*columns) if columns else range(len(self), len(self))

    def add_columns(self, *columns: Sequence[Any]) -> range:
        """Append a sentence that is given as one column for each field of ``Word``."""
        first = len(self.form)
        form, start, end, lemma, upos, xpos, feats, head, deprel = columns
        if min(head) < 0 or max(head) > len(form):
            raise ValueError(
                "a Word's head counts from 1 within its sentence, and is 0 for the root"
            )
        sentence = range(first, first + len(form))
        self.form += form
        self.start += start
        self.end += end
        self.lemma += lemma
        self.upos += upos
        self.xpos += xpos
        self.feats += feats
        self.deprel += deprel
        folded = list(map(_fold_word, form))
        self.folded += folded
        self.term += [f if m == "_" else _fold_word(m) for f, m in zip(folded, lemma, strict=True)]
        self.head += [first + h - 1 if h else ROOT for h in head]
        self.children += [[] for _ in sentence]
        for word in sentence:
            if self.head[word] != ROOT:
                self.children[self.head[word]].append(word)
        self.sentences.append(sentence)
        self.sentence_of += [sentence] * len(sentence)
        return sentence

    def bare(self, keep: Collection[str] = ()) -> Graph:
        """A graph with the same words and tree, and no layers but those to ``keep``."""
        layers: dict[str, Any] = {
            kind: {name: layer for name, layer in getattr(self, kind).items() if name in keep}
            for kind in LAYER_KINDS
        }
        return replace(self, **layers)

    def relation(self, word: int) -> str:
        """The word's relation to its head, without a subtype."""
        return self.deprel[word].partition(":")[0]

    def dependents(self, word: int, *relations: str) -> list[int]:
        """The children in any of the relations. A bare relation includes its subtypes."""
        deprel, children = self.deprel, self.children[word]
        if not children:
            return []
        return [
            child
            for child in children
            if deprel[child] in relations or deprel[child].partition(":")[0] in relations
        ]

    def ancestors(self, word: int, most: int) -> list[int]:
        """The word, then its heads upwards: at ``most`` so many, as a foreign tree may loop."""
        chain = [word]
        while (word := self.head[word]) != ROOT and len(chain) < most:
            chain.append(word)
        return chain

    def degree(self, word: int) -> str:
        """``Cmp``, ``Sup`` or nothing. In "more useful" the degree is that of "useful"."""
        if self.upos[word] not in ("ADJ", "ADV"):
            return ""
        head = self.head[word]
        if head > word and self.deprel[word] == "advmod" and self.upos[head] in ("ADJ", "ADV"):
            return ""
        graded = [word, *(child for child in self.dependents(word, "advmod") if child < word)]
        feats = "|".join(self.feats[other] for other in graded)
        return "Cmp" if "Degree=Cmp" in feats else "Sup" if "Degree=Sup" in feats else ""

    def span(self, start: int, stop: int, evidence: tuple[Evidence, ...] = ()) -> Span:
        """A span whose head is its last content word that depends on a word outside it."""
        tops = [word for word in range(start, stop) if not start <= self.head[word] < stop]
        content = [word for word in tops if self.upos[word] in ("NOUN", "PROPN", "ADJ", "VERB")]
        return Span(start, stop, (content or tops or [start])[-1], evidence)

    def words_at(self, start: int, end: int) -> range:
        """The words that overlap the characters from ``start`` to ``end``."""
        return range(bisect_right(self.end, start), bisect_left(self.start, end))

    def text_of(self, span: Span) -> str:
        """The span as it stands in the review."""
        return self.text[self.start[span.start] : self.end[span.stop - 1]]

    def to_networkx(self) -> nx.MultiDiGraph:
        """Export words as integer nodes, and spans as ``(layer, start, stop)`` nodes."""
        from rulekit.graph.export import to_networkx

        return to_networkx(self)

    def to_graphml(self, file: str | os.PathLike[str]) -> None:
        """Write the networkx export as GraphML, without the word vectors."""
        from rulekit.graph.export import write_graphml

        write_graphml(self.to_networkx(), file)
