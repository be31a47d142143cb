"""The compact parser at run time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rulekit import Context, Parser, RulekitError
from rulekit.api.layers import SYNTAX, WORDS, vector_layer
from rulekit.api.models import Floats
from rulekit.api.text import Words, WordSplitter, boundary_strength
from rulekit.graph import Graph, Vectors
from rulekit_compact.lemmas import Lemmatiser
from rulekit_compact.trees import best_trees, sentence_starts


class _Sentence(NamedTuple):
    """What the networks say of each word. A tag is a UPOS, an XPOS and the features."""

    tags: list[tuple[str, ...]]
    head: list[int]
    deprel: list[str]


class CompactParser(Parser):
    """Tags, splits and parses from one encoder pass, and leaves the vectors in the graph."""

    def __init__(self, context: Context) -> None:
        model = context.model("parser")
        if model is None:
            raise RulekitError(
                f"there is no compact parser for language '{context.settings.lang}'. Use --parser "
                "stanza, or train one with 'rulekit train parser' and give it with --model."
            )
        self._context, self._model = context, model
        self.provides = frozenset({WORDS, SYNTAX, vector_layer(model)})

    def load(self) -> None:
        model = self._model
        self._split = WordSplitter(self._context.lexicons)
        self._encoder = self._context.encoder(model)
        self._heads = model.session("heads.onnx")
        self._labeller = model.session("relations.onnx")
        labels = model.read_json("labels.json")
        self._tags = [tuple(tag.split(" ")) for tag in labels["tags"]]
        self._usual = {word: self._tags[tag] for word, tag in labels.get("usual", {}).items()}
        self._relations: list[str] = labels["relations"]
        self._root = self._relations.index("root")
        self._lemmas = Lemmatiser(model.read_json("lemmas.json"), model.lang)

    def parse(self, texts: Sequence[str]) -> list[Graph]:
        # Each step takes all the texts, which keeps its weights or tables in the processor's cache.
        split = list(map(self._split, texts))
        windows = list(map(self._windows, split))
        vectors = list(map(self._encoder.vectors, (words.form for words in split), windows))
        sentences = list(map(self._sentences, split, vectors))
        return list(map(self._graph, texts, split, vectors, sentences))

    def _windows(self, words: Words) -> list[range]:
        inside = _inside_tokens(words)

        def strength(word: int) -> int:
            if word in inside:
                return -1
            return 3 if word in words.breaks else boundary_strength(words.form, word)

        return list(self._encoder.pieces.windows(words.form, strength))

    def _sentences(self, words: Words, vectors: Vectors) -> list[_Sentence]:
        fixed = dict.fromkeys(words.breaks, np.inf) | dict.fromkeys(_inside_tokens(words), -np.inf)
        sentences = []
        for window in vectors.windows:
            starts = {word - window.start: fixed[word] for word in fixed.keys() & window}
            sentences += self._decode(vectors.values[window.start : window.stop], starts)
        return sentences

    def _decode(self, vectors: Floats, starts: dict[int, float]) -> list[_Sentence]:
        """The sentences of one window. ``starts`` overrules the scores for opening one."""
        outputs = self._heads.run(None, {"vectors": vectors[None]})
        tag_scores, start_scores, arcs, below, above = (output[0] for output in outputs)
        for at, score in starts.items():
            start_scores[at] = score
        bounds = list(pairwise([*sentence_starts(start_scores, arcs), len(vectors)]))
        heads = best_trees(arcs, bounds)
        above = above[heads]
        features = np.concatenate([below, above, below * above], 1)
        scores = self._labeller.run(None, {"arcs": features})[0]
        scores[:, self._root] = np.where(heads == np.arange(len(heads)), np.inf, -np.inf)
        deprel = [self._relations[relation] for relation in scores.argmax(1).tolist()]
        tags = [self._tags[tag] for tag in tag_scores.argmax(1).tolist()]
        head = heads.tolist()
        return [
            _Sentence(
                tags[a:b],
                [0 if h == at else h - a + 1 for at, h in enumerate(head[a:b], a)],
                deprel[a:b],
            )
            for a, b in bounds
        ]

    def _graph(
        self, text: str, words: Words, vectors: Vectors, sentences: list[_Sentence]
    ) -> Graph:
        graph = Graph(text, multiwords=words.multiwords, vectors={self._encoder.layer: vectors})
        own = slice(0, 0)
        for tags, head, deprel in sentences:
            own = slice(own.stop, own.stop + len(tags))
            form = words.form[own]
            for at, usual in enumerate(map(self._usual.get, map(str.lower, form))):
                if usual and usual[0] == tags[at][0]:
                    tags[at] = usual  # the context gives the part of speech, and the table the rest
            upos, xpos, feats = zip(*tags, strict=True)
            written = form, words.start[own], words.end[own], self._lemmas(form, upos, xpos)
            graph.add_columns(*written, upos, xpos, feats, head, deprel)
        return graph


def _inside_tokens(words: Words) -> set[int]:
    """The words that are written as one with the word before."""
    return {word for token in words.multiwords for word in token[1:]}
