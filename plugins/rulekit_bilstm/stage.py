"""The scorers at run time."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulekit import Stage
from rulekit.encoding import vector_layer
from rulekit.graph import POLARITIES, Evidence, Graph, Link, Scores, Span
from rulekit.linear import softmax
from rulekit.models import Model
from rulekit.opinions.layers import GIVEN
from rulekit.pipeline.parts import SYNTAX, WORDS
from rulekit_bilstm.decoding import ASPECT, LONGEST_SPAN, OPINION, best_spans, overlap, sigmoid
from rulekit_bilstm.features import FOLDER, Extent, Facts, Features, reads_syntax

EVIDENCE = Evidence("model", "bilstm")
CANDIDATES = "bilstm.candidates"
_SCORES = ("aspect", "opinion", "polarity")
_LEAST_CONFIDENCE = 0.04
_LINKING = ("case", "cc", "mark", "cop", "det")
_EMPTY = ("AUX", "CCONJ", "SCONJ", "PUNCT", "NUM", "PRON")


class ScorerStage(Stage):
    """Proposes links, and gives each word three scores that rules can test.

    ``bilstm.aspect`` and ``bilstm.opinion`` are the chances of lying in such a span, and
    ``bilstm.polarity`` runs from -1 to 1 on the words of a proposed link.
    """

    name = "bilstm"
    learned = True
    provides = frozenset({CANDIDATES, *(f"bilstm.{name}" for name in _SCORES)})

    def __init__(self, model: Model) -> None:
        self._model = model
        self._layer = vector_layer(model)
        self.needs = {SYNTAX if reads_syntax(model.folder / FOLDER) else WORDS, self._layer}

    def load(self, layers: Collection[str]) -> None:
        self._features = Features(self._model.file(FOLDER))
        self._tagger = self._model.session("tagger.onnx")
        self._pairer = self._model.session("pairer.onnx")

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            vectors = graph.vectors[self._layer]
            scores = np.zeros((len(graph), len(_SCORES)), np.float32)
            links: list[Link] = []
            windows = list(vectors.windows)
            for window, facts in zip(windows, self._features.facts(graph, windows), strict=True):
                rows = slice(window.start, window.stop)
                inputs = {"vectors": vectors.values[None, rows], "features": facts.words[None]}
                states, logits = (output[0] for output in self._tagger.run(None, inputs))
                chances = sigmoid(logits)
                for extra in range(min(LONGEST_SPAN, len(window))):
                    fitting = chances[: len(window) - extra, extra]
                    for step in range(extra + 1):
                        scores[window.start + step :][: len(fitting), :2] += fitting
                _rule_out(graph, window, chances)
                links += self._links(graph, window, facts, states, chances)
            for link in sorted(links, key=lambda link: link.confidence):
                for span in filter(None, (link.aspect, link.opinion)):
                    scores[span.start : span.stop, 2] = link.score
            graph.links[CANDIDATES] = links
            for name, column in zip(_SCORES, scores.clip(-1, 1).T.tolist(), strict=True):
                graph.scores[f"bilstm.{name}"] = Scores(column, EVIDENCE)

    def _links(
        self,
        graph: Graph,
        window: range,
        facts: Facts,
        states: NDArray[np.float32],
        chances: NDArray[np.float32],
    ) -> Iterator[Link]:
        aspects = with_given(best_spans(chances[..., ASPECT]), graph, window)
        opinions = best_spans(chances[..., OPINION]) if self._model.kind == "triplets" else {}
        if not aspects and not opinions:
            return
        pairs = [(aspect, opinion) for aspect in (None, *aspects) for opinion in opinions]
        indexes = [(a, o) for a in range(len(aspects) + 1) for o in range(len(opinions))]
        # The runtime cannot quantise an empty input, so an unused row stands in for none.
        lists = {"aspects": list(aspects), "opinions": list(opinions), "pairs": indexes}
        inputs = {name: np.array(rows or [(0, 0)], np.int64) for name, rows in lists.items()}
        features = facts.pairs(pairs or [(None, (0, 0))])
        outputs = self._pairer.run(None, {"states": states, "features": features, **inputs})
        linked = sigmoid(outputs[0][:, 0]).tolist()
        spans: dict[Extent | None, Span | None] = {None: None}
        for first, last in (*aspects, *opinions):
            spans[first, last] = graph.span(
                window.start + first, window.start + last + 1, (EVIDENCE,)
            )
        for (aspect, opinion), chance, logits in zip(
            pairs, linked, outputs[0][:, 1:], strict=False
        ):
            chance *= opinions[opinion] * (aspects[aspect] if aspect else 1)
            if chance >= _LEAST_CONFIDENCE and not overlap(aspect, opinion):
                yield scored_link(spans[aspect], spans[opinion], chance, logits)
        for (aspect, chance), logits in zip(aspects.items(), outputs[1], strict=False):
            yield scored_link(spans[aspect], None, chance, logits)


def with_given(aspects: dict[Extent, float], graph: Graph, window: range) -> dict[Extent, float]:
    """A window's aspects, with those that the caller names in place of any that they touch."""
    given = [
        (span.start - window.start, min(span.stop, window.stop) - window.start - 1)
        for span in graph.spans.get(GIVEN, ())
        if span.start in window
    ]
    found = {a: p for a, p in aspects.items() if not any(overlap(a, g) for g in given)}
    return found | dict.fromkeys(given, 1.0)


def _rule_out(graph: Graph, window: range, chances: NDArray[np.float32]) -> None:
    """No aspect ends in "of" or "and", and no opinion is just "what" or "is"."""
    for at, word in enumerate(window):
        if graph.relation(word) in _LINKING:
            for extra in range(min(at + 1, LONGEST_SPAN)):
                chances[at - extra, extra, ASPECT] = 0
        if graph.upos[word] in _EMPTY and "Neg" not in graph.feats[word]:
            chances[at, 0, OPINION] = 0


def scored_link(
    aspect: Span | None, opinion: Span | None, confidence: float, logits: NDArray[np.float32]
) -> Link:
    chances = softmax(logits)
    score, polarity = float(chances[0] - chances[1]), POLARITIES[int(chances.argmax())]
    return Link(aspect, opinion, (EVIDENCE,), polarity, score, confidence=confidence)
