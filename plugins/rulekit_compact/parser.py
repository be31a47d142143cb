"""The compact parser at run time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rulekit import Context, Parser, RulekitError
from rulekit.api.layers import SYNTAX, WORDS, vector_layer
from rulekit.api.text import Words, WordSplitter, boundary_strength
from rulekit.graph import Graph, Word
from rulekit_compact.lemmas import Lemmatiser
from rulekit_compact.trees import best_tree, sentence_starts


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
        self._relations: list[str] = labels["relations"]
        self._root = self._relations.index("root")
        self._lemma = Lemmatiser(model.read_json("lemmas.json"), model.lang)

    def parse(self, texts: Sequence[str]) -> list[Graph]:
        return [self._parse(text) for text in texts]

    def _parse(self, text: str) -> Graph:
        words = self._split(text)
        inside = {word for token in words.multiwords for word in token[1:]}

        def strength(word: int) -> int:
            if word in inside:
                return -1
            return 3 if word in words.breaks else boundary_strength(words.form, word)

        windows = list(self._encoder.pieces.windows(words.form, strength))
        vectors = self._encoder.vectors(words.form, windows)
        graph = Graph(text, multiwords=words.multiwords, vectors={self._encoder.layer: vectors})
        for window in windows:
            values = vectors.values[window.start : window.stop]
            for sentence in self._sentences(words, window, values, inside):
                graph.add_sentence(sentence)
        return graph

    def _sentences(
        self, words: Words, window: range, vectors: NDArray[np.float32], inside: set[int]
    ) -> Iterator[list[Word]]:
        outputs = self._heads.run(None, {"vectors": vectors[None]})
        tag_scores, start_scores, arcs, below, above = (output[0] for output in outputs)
        for at, word in enumerate(window):
            if word in words.breaks or word in inside:
                start_scores[at] = -np.inf if word in inside else np.inf
        bounds = list(pairwise([*sentence_starts(start_scores, arcs), len(window)]))
        heads = np.concatenate([best_tree(arcs[a:b, a:b]) + a for a, b in bounds])
        above = above[heads]
        scores = self._labeller.run(None, {"arcs": np.hstack([below, above, below * above])})[0]
        scores[:, self._root] = np.where(heads == np.arange(len(heads)), np.inf, -np.inf)
        relations, tags, head = (
            scores.argmax(1).tolist(),
            tag_scores.argmax(1).tolist(),
            heads.tolist(),
        )
        for first, stop in bounds:
            sentence = []
            for at in range(first, stop):
                word = window[at]
                form = words.form[word]
                upos, xpos, feats = self._tags[tags[at]]
                sentence.append(
                    Word(
                        form,
                        words.start[word],
                        words.end[word],
                        self._lemma(form, upos, xpos),
                        upos,
                        xpos,
                        feats,
                        0 if head[at] == at else head[at] - first + 1,
                        self._relations[relations[at]],
                    )
                )
            yield sentence
