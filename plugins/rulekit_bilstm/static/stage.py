"""The static-vector scorers at run time."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from rulekit import Stage
from rulekit.api.models import Model, WordTable, softmax, word_key
from rulekit.graph import Graph, Link, Scores
from rulekit_bilstm.linking import EVIDENCE, polarities_of, with_given
from rulekit_bilstm.stage import CANDIDATES
from rulekit_bilstm.static.spans import OUTSIDE, around, from_chances

TABLE = "words"


class StaticScorerStage(Stage):
    """Proposes aspects with their polarity, and scores each word as ``bilstm.aspect``."""

    name = "bilstm"
    learned = True
    provides = frozenset({CANDIDATES, "bilstm.aspect"})

    def __init__(self, model: Model) -> None:
        self._model = model

    def load(self, layers: Collection[str]) -> None:
        self._table = WordTable.load(self._model, TABLE)
        self._tagger = self._model.session("tagger.onnx")
        self._classifier = self._model.session("polarity.onnx")

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            scores: list[float] = []
            graph.links[CANDIDATES] = [
                link
                for sentence in graph.sentences
                for link in self._links(graph, sentence, scores)
            ]
            graph.scores["bilstm.aspect"] = Scores(scores, EVIDENCE)

    def _links(self, graph: Graph, sentence: range, scores: list[float]) -> Iterator[Link]:
        rows = self._table.lookup(word_key(graph.form[word]) for word in sentence)
        chances = softmax(self._tagger.run(None, {"rows": rows[None]})[0][0])
        scores += (1 - chances[:, OUTSIDE]).tolist()
        aspects = with_given(from_chances(chances.tolist()), graph, sentence)
        for (first, last), chance in aspects.items():
            window = around((first, last), len(sentence))
            marks = np.array([[first <= word <= last] for word in window], np.float32)
            inputs = np.hstack([rows[window.start : window.stop], marks])
            logits = self._classifier.run(None, {"rows": inputs[None]})[0]
            span = graph.span(sentence[first], sentence[last] + 1, (EVIDENCE,))
            yield Link(span, None, (EVIDENCE,), *polarities_of(logits)[0], confidence=chance)
