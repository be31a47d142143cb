"""What the scorers read beside word vectors: tags, lexicon scores, pattern matches, tree paths.

A model's patterns and lexicons lie in its own folder, so they are the same in every run.
"""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from pathlib import Path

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
_MOST_EDGES = 4
# Slots of a pair: gap, shape of the path, sentences between, two relations, pattern.
_SIZES = (len(_GAPS) + 2, (_MOST_EDGES + 1) ** 2 + 1, 6, *[len(_RELATIONS) + 1] * 2, 33)
_BASES: NDArray[np.int64] = np.cumsum((0, *_SIZES[:-1]), dtype=np.int64)
PAIR_FEATURES = sum(_SIZES)


@dataclass(frozen=True)
class Facts:
    """The features of one window. ``ancestors`` lists each word, then its heads up to the root."""

    words: NDArray[np.float32] = field(repr=False)
    ancestors: list[list[int]]
    relations: list[int]
    sentences: list[int]
    patterns: dict[tuple[int, int], int]

    def pairs(self, pairs: list[Pair]) -> NDArray[np.int64]:
        """The categorical features of (aspect, opinion) pairs."""
        rows = np.array([self._pair(*pair) for pair in pairs], np.int64).reshape(-1, len(_SIZES))
        return rows + _BASES

    def _head(self, span: Extent) -> int:
        return min(range(span[1], span[0] - 1, -1), key=lambda word: len(self.ancestors[word]))

    def _pair(self, aspect: Extent | None, opinion: Extent) -> tuple[int, ...]:
        o = self._head(opinion)
        if aspect is None:
            return 0, 0, 0, 0, self.relations[o], 0
        a = self._head(aspect)
        gap = opinion[0] - aspect[1] if opinion[0] > aspect[1] else min(opinion[1] - aspect[0], 0)
        above_a, above_o = self.ancestors[a], self.ancestors[o]
        shared = len(set(above_a).intersection(above_o))
        up, down = (min(len(above) - shared, _MOST_EDGES) for above in (above_a, above_o))
        return (
            1 + bisect_right(_GAPS, gap),
            1 + up * (_MOST_EDGES + 1) + down if shared else 0,
            2 + max(-1, min(self.sentences[o] - self.sentences[a], 3)),
            self.relations[a],
            self.relations[o],
            self.patterns.get((a, o), 0),
        )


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
        relations = [_RELATIONS.get(graph.relation(w), len(_RELATIONS)) for w in range(count)]
        words[range(count), [_TAGS.get(tag, _TAGS["X"]) for tag in graph.upos]] = 1
        words[range(count), np.array(relations, np.intp) + len(_TAGS)] = 1
        for number, name in enumerate(LEXICONS):
            for span, entries in view.terms[name].values():
                score = next((e.score for e in entries if not e.aspects), None) or 0
                column = self._lexicon_base + 2 * number
                words[span.start : span.stop, column : column + 2] = 1, max(-1, min(score / 2, 1))
        links: dict[int, dict[int, int]] = {}
        for number, matcher in enumerate(self._matchers):
            for row in matcher.rows(view):
                bound = dict(zip(matcher.names, row, strict=True))
                words[bound["O"], self._pattern_base + 2 * number] = 1
                if "A" in bound:
                    words[bound["A"], self._pattern_base + 2 * number + 1] = 1
                    links.setdefault(bound["A"], {}).setdefault(bound["O"], number + 1)
        sentences = [number for number, sentence in enumerate(graph.sentences) for _ in sentence]
        return [
            Facts(
                words[w.start : w.stop],
                [graph.ancestors(word, 32) for word in w],
                relations[w.start : w.stop],
                sentences[w.start : w.stop],
                {(a - w.start, o - w.start): n for a in w for o, n in links.get(a, {}).items()},
            )
            for w in windows
        ]
