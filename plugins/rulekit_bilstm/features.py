"""What the scorers read beside word vectors: tags, lexicon scores, pattern matches, tree paths.

A model's patterns and lexicons lie in its own folder, so they are the same in every run.
"""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.api.lexicons import BUNDLED, Lexicons, read_lexicons
from rulekit.api.rules import Matcher, View, read_rules
from rulekit.api.text import RELATIONS, UPOS
from rulekit.graph import ROOT, Graph

FOLDER = "features"
PATTERNS = "patterns.yaml"
LEXICONS = ("opinions", "negators", "magnitudes", "quantities", "excess")
Extent = tuple[int, int]
"""A span's first and last word, counted in its window."""
Pair = tuple[Extent | None, Extent]
"""An aspect, if there is one, and an opinion."""

_TAGS = {tag: index for index, tag in enumerate(sorted(UPOS))}
_RELATIONS = {relation: index for index, relation in enumerate(sorted(RELATIONS))}
_GAPS = (-32, -16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 17, 33)
_SENTENCE_GAPS = (0, 1, 2, 3)
_MOST_EDGES = 4
# Slots of a pair: gap, shape of the path, sentences between, two relations, pattern.
_SIZES = (len(_GAPS) + 2, (_MOST_EDGES + 1) ** 2 + 1, 6, *[len(_RELATIONS) + 1] * 2, 33)
_BASES: NDArray[np.int64] = np.cumsum((0, *_SIZES[:-1]), dtype=np.int64)
PAIR_FEATURES = sum(_SIZES)


class _Head(NamedTuple):
    """A span's head word. ``above`` has it and its heads up to the root, which are ``depth``."""

    word: int
    above: set[int]
    depth: int
    relation: int
    sentence: int


@dataclass(frozen=True)
class Facts:
    """The features of the window that begins at ``start``. All but ``words`` are its review's."""

    words: NDArray[np.float32] = field(repr=False)
    start: int
    tree: Graph
    relations: list[int]
    sentences: list[int]
    patterns: dict[tuple[int, int], int]

    def pairs(self, pairs: list[Pair]) -> NDArray[np.int64]:
        """The categorical features of (aspect, opinion) pairs."""
        heads = {span: self._head(span) for span in set(chain(*pairs)) if span}
        slots: list[int] = []
        for aspect, opinion in pairs:
            o, above_o, down, relation_o, sentence_o = heads[opinion]
            if aspect is None:
                slots += 0, 0, 0, 0, relation_o, 0
                continue
            a, above_a, up, relation_a, sentence_a = heads[aspect]
            after, before = opinion[0] - aspect[1], opinion[1] - aspect[0]
            shared = len(above_a & above_o)
            slots += (
                1 + bisect_right(_GAPS, after if after > 0 else before if before < 0 else 0),
                shared and _shape(up - shared, down - shared),
                1 + bisect_right(_SENTENCE_GAPS, sentence_o - sentence_a),
                relation_a,
                relation_o,
                self.patterns.get((a, o), 0),
            )
        return np.fromiter(slots, np.int64, len(slots)).reshape(-1, len(_SIZES)) + _BASES

    def _head(self, span: Extent) -> _Head:
        words = range(self.start + span[1], self.start + span[0] - 1, -1)
        above = min([self.tree.ancestors(word, 32) for word in words], key=len)
        word = above[0]
        return _Head(word, set(above), len(above), self.relations[word], self.sentences[word])


def _shape(up: int, down: int) -> int:
    return 1 + min(up, _MOST_EDGES) * (_MOST_EDGES + 1) + min(down, _MOST_EDGES)


@lru_cache(1000)
def _relation(deprel: str) -> int:
    return _RELATIONS.get(deprel.partition(":")[0], len(_RELATIONS))


def reads_syntax(folder: Path) -> bool:
    """A model that was trained without a parse has no patterns, and reads no tags or edges."""
    return (folder / PATTERNS).exists()


class Features:
    """Reads a model's ``features`` folder, and works out the facts of graphs."""

    def __init__(self, folder: Path) -> None:
        self._lexicons = Lexicons(read_lexicons(folder, BUNDLED))
        self._syntax = reads_syntax(folder)
        self._matchers = [Matcher(r.pattern) for r in (read_rules(folder) if self._syntax else ())]
        self._lexicon_base = len(_TAGS) + len(_RELATIONS) + 1
        self._pattern_base = self._lexicon_base + 2 * len(LEXICONS)
        self.width = self._pattern_base + 2 * len(self._matchers)

    def facts(self, graph: Graph, windows: list[range]) -> list[Facts]:
        """The facts of each window."""
        count = len(graph)
        if not self._syntax:
            blank = ["_"] * count
            graph = replace(graph, term=graph.folded, upos=blank, deprel=blank, head=[ROOT] * count)
        view = View(graph, self._lexicons)
        words = np.zeros((count, self.width), np.float32)
        relations = list(map(_relation, graph.deprel))
        rows = np.arange(count)
        words[rows, np.fromiter(map(_TAGS.get, graph.upos, repeat(_TAGS["X"])), np.intp)] = 1
        words[rows, np.fromiter(relations, np.intp) + len(_TAGS)] = 1
        for number, name in enumerate(LEXICONS):
            column = self._lexicon_base + 2 * number
            for span, entries in view.terms[name].values():
                score = next((e.score for e in entries if not e.aspects), None) or 0
                for word in range(span.start, span.stop):
                    words[word, column], words[word, column + 1] = 1, max(-1, min(score / 2, 1))
        patterns: dict[tuple[int, int], int] = {}
        for number, matcher in enumerate(self._matchers):
            column, names = self._pattern_base + 2 * number, matcher.names
            for row in matcher.rows(view):
                words[opinion := row[names.index("O")], column] = 1
                if "A" in names:
                    words[aspect := row[names.index("A")], column + 1] = 1
                    patterns.setdefault((aspect, opinion), number + 1)
        sentences = [number for number, sentence in enumerate(graph.sentences) for _ in sentence]
        tree = Graph("", head=graph.head)  # training keeps facts, and must not keep their graphs
        return [
            Facts(words[w.start : w.stop], w.start, tree, relations, sentences, patterns)
            for w in windows
        ]
