"""The scorers at run time."""

from collections.abc import Collection, Iterator, Sequence
from itertools import repeat

import numpy as np

from rulekit import Stage
from rulekit.api.layers import SYNTAX, WORDS, vector_layer
from rulekit.api.models import Floats, Model
from rulekit.graph import Graph, Link, Scores
from rulekit_bilstm.bounds import rule_out
from rulekit_bilstm.decoding import ASPECT, FINDINGS, OPINION, TERMS, sigmoid
from rulekit_bilstm.features import FOLDER, Facts, Features, reads_syntax
from rulekit_bilstm.gist import Gist
from rulekit_bilstm.linking import EVIDENCE, Tagged, Window, every_pair, findings
from rulekit_bilstm.senses import Senses

CANDIDATES = "bilstm.candidates"
_SCORES = ("aspect", "opinion", "polarity")
_LIKELY = 0.5
_TOGETHER = 64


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
        # The models of format 1 score no single words, and know one convention.
        self._spans_alone = len(self._tagger.get_outputs()) == 2

    def run(self, graphs: Sequence[Graph]) -> None:
        # Each step takes many windows, which keeps its weights or tables in the processor's cache.
        windows = [window for graph in graphs for window in self._windows(graph)]
        inside = {graph: np.zeros((len(graph), 2), np.float32) for graph in graphs}
        links: dict[Graph, list[Link]] = {graph: [] for graph in graphs}
        for start in range(0, len(windows), _TOGETHER):
            tagged = [
                self._tag(graph, words, facts, inside[graph][words.start : words.stop])
                for graph, words, facts in windows[start : start + _TOGETHER]
            ]
            for each, found in zip(tagged, self._link(tagged), strict=True):
                links[each.window.graph] += found
        for graph in graphs:
            self._write(graph, links[graph], inside[graph])

    def _windows(self, graph: Graph) -> Iterator[tuple[Graph, range, Facts]]:
        windows = list(graph.vectors[self._layer].windows)
        return zip(repeat(graph), windows, self._features.facts(graph, windows))

    def _tag(self, graph: Graph, words: range, facts: Facts, inside: Floats) -> Tagged:
        """Also fills in each word's chance of lying ``inside`` an aspect and an opinion."""
        vectors = graph.vectors[self._layer].values[None, words.start : words.stop]
        outputs = self._tagger.run(None, {"vectors": vectors, "features": facts.words[None]})
        states, chances = outputs[0][0], sigmoid(outputs[1][0])
        if self._spans_alone:
            for extra in range(min(chances.shape[1], len(words))):
                fitting = chances[: len(words) - extra, extra]
                for step in range(extra + 1):
                    inside[step:][: len(fitting)] += fitting
        else:
            inside[:] = sigmoid(outputs[2][0, ..., FINDINGS])
        rule_out(graph, words, chances)
        if self._model.kind != "triplets":
            chances[:, :, OPINION] = 0
        if self._spans_alone:
            return Tagged(
                Window(graph, words, facts, states, chances), inside, chances[..., ASPECT]
            )
        window = Window(graph, words, facts, states, chances[..., FINDINGS])
        return Tagged(window, inside, chances[..., ASPECT, TERMS])

    def _link(self, tagged: list[Tagged]) -> list[Iterator[Link]]:
        if self._spans_alone:
            return [every_pair(each.window, self._pairer) for each in tagged]
        return findings(tagged, self._pairer, self._senses, self._gist)

    def _write(self, graph: Graph, links: list[Link], inside: Floats) -> None:
        polarity = [0.0] * len(graph)
        for link in sorted(links, key=lambda link: link.confidence):
            for span in filter(None, (link.aspect, link.opinion)):
                polarity[span.start : span.stop] = [link.score] * (span.stop - span.start)
        graph.links[CANDIDATES] = links
        columns = (*np.minimum(inside, 1).T.tolist(), polarity)
        for name, column in zip(_SCORES, columns, strict=True):
            graph.scores[f"bilstm.{name}"] = Scores(column, EVIDENCE)
        self._mark(graph, links)

    def _mark(self, graph: Graph, links: list[Link]) -> None:
        graph.spans |= {layer: [] for layer in self._marks.values()}
        for link in links:
            if link.opinion and link.confidence >= _LIKELY:
                for key in (("kind", link.kind), ("topic", link.topic), ("other", link.other)):
                    if key in self._marks:
                        graph.spans[self._marks[key]].append(link.opinion)
