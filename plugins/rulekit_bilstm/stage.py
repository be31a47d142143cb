"""The scorers at run time."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from rulekit import Stage
from rulekit.api.layers import SYNTAX, WORDS, vector_layer
from rulekit.api.models import Floats, Model
from rulekit.graph import Graph, Link, Scores
from rulekit_bilstm.bounds import rule_out
from rulekit_bilstm.decoding import ASPECT, FINDINGS, OPINION, TERMS, sigmoid
from rulekit_bilstm.features import FOLDER, Facts, Features, reads_syntax
from rulekit_bilstm.gist import Gist
from rulekit_bilstm.linking import EVIDENCE, Window, every_pair, findings
from rulekit_bilstm.senses import Senses

CANDIDATES = "bilstm.candidates"
_SCORES = ("aspect", "opinion", "polarity")
_LIKELY = 0.5


class ScorerStage(Stage):
    """Proposes links, and marks words for rules to test.

    The scores ``bilstm.aspect`` and ``bilstm.opinion`` are the chances of lying in such a span, and
    ``bilstm.polarity`` runs from -1 to 1 on the words of a proposed link. Layers such as
    ``bilstm.kind.event``, ``bilstm.topic.price`` and ``bilstm.other`` hold the likely opinions.
    """

    name = "bilstm"
    learned = True

    def __init__(self, model: Model) -> None:
        self._model = model
        self._layer = vector_layer(model)
        self._senses = Senses.of(model)
        self._marks = self._senses.layers()
        self.needs = {SYNTAX if reads_syntax(model.folder / FOLDER) else WORDS, self._layer}
        self.provides = {CANDIDATES, *(f"bilstm.{n}" for n in _SCORES), *self._marks.values()}

    def load(self, layers: Collection[str]) -> None:
        self._features = Features(self._model.file(FOLDER))
        self._gist = Gist.of(self._model)
        self._tagger = self._model.session("tagger.onnx")
        self._pairer = self._model.session("pairer.onnx")

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            inside = np.zeros((len(graph), 2), np.float32)
            links: list[Link] = []
            windows = list(graph.vectors[self._layer].windows)
            for words, facts in zip(windows, self._features.facts(graph, windows), strict=True):
                links += self._links(graph, words, facts, inside[words.start : words.stop])
            polarity = [0.0] * len(graph)
            for link in sorted(links, key=lambda link: link.confidence):
                for span in filter(None, (link.aspect, link.opinion)):
                    polarity[span.start : span.stop] = [link.score] * (span.stop - span.start)
            graph.links[CANDIDATES] = links
            columns = (*np.minimum(inside, 1).T.tolist(), polarity)
            for name, column in zip(_SCORES, columns, strict=True):
                graph.scores[f"bilstm.{name}"] = Scores(column, EVIDENCE)
            self._mark(graph, links)

    def _links(self, graph: Graph, words: range, facts: Facts, inside: Floats) -> Iterator[Link]:
        """Also fills in each word's chance of lying ``inside`` an aspect and an opinion."""
        vectors = graph.vectors[self._layer].values[None, words.start : words.stop]
        outputs = self._tagger.run(None, {"vectors": vectors, "features": facts.words[None]})
        states, chances = outputs[0][0], sigmoid(outputs[1][0])
        if len(outputs) > 2:
            inside[:] = sigmoid(outputs[2][0, ..., FINDINGS])
        else:  # the models of format 1 score spans alone, and in one convention
            for extra in range(min(chances.shape[1], len(words))):
                fitting = chances[: len(words) - extra, extra]
                for step in range(extra + 1):
                    inside[step:][: len(fitting)] += fitting
        rule_out(graph, words, chances)
        if self._model.kind != "triplets":
            chances[:, :, OPINION] = 0
        if len(outputs) == 2:
            return every_pair(Window(graph, words, facts, states, chances), self._pairer)
        window = Window(graph, words, facts, states, chances[..., FINDINGS])
        terms = chances[..., ASPECT, TERMS]
        return findings(window, self._pairer, inside, terms, self._senses, self._gist)

    def _mark(self, graph: Graph, links: list[Link]) -> None:
        graph.spans |= {layer: [] for layer in self._marks.values()}
        for link in links:
            if link.opinion and link.confidence >= _LIKELY:
                for key in (("kind", link.kind), ("topic", link.topic), ("other", link.other)):
                    if key in self._marks:
                        graph.spans[self._marks[key]].append(link.opinion)
