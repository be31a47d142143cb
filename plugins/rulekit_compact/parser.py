"""The compact parser at run time."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rulekit import Context, Parser, RulekitError
from rulekit.api.layers import SYNTAX, WORDS, vector_layer
from rulekit.api.text import Words, WordSplitter, boundary_strength
from rulekit.graph import Graph
from rulekit_compact.lemmas import Lemmatiser
from rulekit_compact.trees import best_trees, sentence_starts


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
        fixed = dict.fromkeys(words.breaks, np.inf) | dict.fromkeys(inside, -np.inf)
        for window in windows:
            values = vectors.values[window.start : window.stop]
            starts = {word - window.start: fixed[word] for word in fixed.keys() & window}
            self._add_sentences(graph, words, values, starts)
        return graph

    def _add_sentences(
        self, graph: Graph, words: Words, vectors: NDArray[np.float32], starts: dict[int, float]
    ) -> None:
        """Parse the next window. ``starts`` overrules the scores for opening a sentence."""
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
        for at, word in enumerate(words.form[len(graph) : len(graph) + len(tags)]):
            if (usual := self._usual.get(word.lower())) and usual[0] == tags[at][0]:
                tags[at] = usual  # the context gives the part of speech, and the table the rest
        for a, b in bounds:
            own = slice(len(graph), len(graph) + b - a)
            form = words.form[own]
            upos, xpos, feats = zip(*tags[a:b], strict=True)
            head = [0 if h == at else h - a + 1 for at, h in enumerate(heads[a:b].tolist(), a)]
            written = form, words.start[own], words.end[own], self._lemmas(form, upos, xpos)
            graph.add_columns(*written, upos, xpos, feats, head, deprel[a:b])
