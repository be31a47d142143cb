"""A treebank as training windows, retyped now and then the way reviews are typed."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulekit.api.models import WINDOW, Pieces
from rulekit.graph import ROOT, Graph

_EMOJI_TAG = "SYM NFP _"


@dataclass(frozen=True)
class Tree:
    """One sentence. A tag is UPOS, XPOS and features; the root is its own head."""

    words: list[str]
    tags: list[str]
    heads: list[int]
    relations: list[str]


@dataclass(frozen=True)
class Passage:
    """Sentences that are encoded together."""

    trees: list[Tree]

    @property
    def words(self) -> list[str]:
        return [word for tree in self.trees for word in tree.words]


def trees(graph: Graph) -> list[Tree]:
    """The sentences of a graph."""
    return [
        Tree(
            graph.form[s.start : s.stop],
            [f"{graph.upos[w]} {graph.xpos[w]} {graph.feats[w]}" for w in s],
            [(w if graph.head[w] == ROOT else graph.head[w]) - s.start for w in s],
            graph.deprel[s.start : s.stop],
        )
        for s in graph.sentences
    ]


def passages(
    paragraphs: Sequence[list[Tree]], pieces: Pieces, chance: random.Random | None = None
) -> Iterator[Passage]:
    """Pack sentences into windows. With ``chance``, vary the packing and the typing."""
    packed: list[Tree] = []
    room = 0
    for paragraph in paragraphs:
        if chance is None or chance.random() < 0.75:
            room = 0
        for tree in paragraph if chance is None else _retyped(paragraph, chance):
            size = sum(map(pieces.length, tree.words))
            if size > 2 * WINDOW:
                continue
            if size > room:
                if packed:
                    yield Passage(packed)
                packed = []
                room = WINDOW if chance is None else chance.choice((WINDOW // 4, WINDOW, WINDOW))
            packed.append(tree)
            room -= size
    if packed:
        yield Passage(packed)


def _retyped(paragraph: list[Tree], chance: random.Random) -> Iterator[Tree]:
    case = chance.choices((str, str.lower, str.upper, str.capitalize), (84, 12, 3, 1))[0]
    no_stops, no_apostrophes = chance.random() < 0.07, chance.random() < 0.1
    for tree in paragraph:
        words = [case(word) for word in tree.words]
        if no_apostrophes:
            words = [word.replace("'", "") or word for word in words]
        tree = replace(tree, words=words)
        last = len(words) - 1
        if no_stops and tree.relations[last] == "punct" and last not in tree.heads:
            tree = Tree(words[:-1], tree.tags[:-1], tree.heads[:-1], tree.relations[:-1])
        if chance.random() < 0.015:
            root = next(word for word, head in enumerate(tree.heads) if word == head)
            tree = Tree(
                [*tree.words, "\U0001f642"],
                [*tree.tags, _EMOJI_TAG],
                [*tree.heads, root],
                [*tree.relations, "discourse"],
            )
        yield tree


def inventory(paragraphs: Sequence[list[Tree]]) -> tuple[list[str], list[str]]:
    """All tags and all relations that training can meet."""
    sentences = [tree for paragraph in paragraphs for tree in paragraph]
    tags = {_EMOJI_TAG}.union(*(tree.tags for tree in sentences))
    relations = {"discourse"}.union(*(tree.relations for tree in sentences))
    return sorted(tags), sorted(relations)
