"""What the teacher makes of reviews, kept as arrays for the student to learn from."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import loky
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from rulekit.encoding import vector_layer
from rulekit.graph import ROOT, Graph
from rulekit.models import Model
from rulekit.pipeline.loading import make_context
from rulekit_bilstm.decoding import ASPECT, FINDINGS, OPINION, TERMS, best_spans, overlap, sigmoid
from rulekit_bilstm.features import FOLDER, Facts, Features
from rulekit_bilstm.gist import Gist
from rulekit_bilstm.linking import Window
from rulekit_bilstm.senses import FIRST_TOPIC, Senses
from rulekit_compact.parser import CompactParser

SHARD = 2000
_LEAST_SPAN, _LEAST_TERM = 0.02, 0.08
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Lesson:
    """One window. ``Teacher.lessons`` says what its arrays hold."""

    words: list[str]
    arrays: Arrays = field(repr=False)


class Teacher:
    """The models ``parser`` and ``triplets`` of a folder."""

    def __init__(self, folder: Path) -> None:
        parser, scorers = Model.open(folder / "parser"), Model.open(folder / "triplets")
        self._parser = CompactParser(make_context(model=parser.folder))
        self._parser.load()
        self._layer = vector_layer(parser)
        self._ids = {
            kind: {name: at for at, name in enumerate(names)}
            for kind, names in parser.read_json("labels.json").items()
        }
        self._features = Features(scorers.file(FOLDER))
        self._tagger, self._pairer = map(scorers.session, ("tagger.onnx", "pairer.onnx"))
        self._gist, self._topics = Gist.of(scorers), Senses.of(scorers).topics

    def lessons(self, text: str) -> Iterator[Lesson]:
        """For each word: the ``tree``, the teacher's ``vectors`` and ``states``, the ``features``
        that it read, and its logits of ``spans`` and of lying ``inside`` one.
        """
        (graph,) = self._parser.parse([text])
        layer = graph.vectors[self._layer]
        windows = list(layer.windows)
        for words, facts in zip(windows, self._features.facts(graph, windows), strict=True):
            vectors = layer.values[words.start : words.stop]
            outputs = self._tagger.run(
                None, {"vectors": vectors[None], "features": facts.words[None]}
            )
            states, spans, inside = (output[0] for output in outputs)
            arrays = {"vectors": vectors, "states": states, "spans": spans, "inside": inside}
            arrays |= {"features": facts.words, "tree": self._tree(graph, words)}
            arrays |= self._pairs(graph, words, facts, states, sigmoid(spans))
            small = {n: a.astype("i2" if a.dtype.kind == "i" else "f2") for n, a in arrays.items()}
            yield Lesson(graph.form[words.start : words.stop], small)

    def _tree(self, graph: Graph, words: range) -> NDArray[np.int64]:
        rows = [
            (
                self._ids["tags"][f"{graph.upos[w]} {graph.xpos[w]} {graph.feats[w]}"],
                (w if graph.head[w] == ROOT else graph.head[w]) - words.start,
                self._ids["relations"][graph.deprel[w]],
                graph.sentence_of[w].start - words.start,
            )
            for w in words
        ]
        return np.array(rows)

    def _pairs(
        self, graph: Graph, words: range, facts: Facts, states: NDArray[Any], chances: NDArray[Any]
    ) -> Arrays:
        """The likely ``aspects``, ``opinions`` and ``pairs``, and the pair scorer's logits.

        ``weights`` says how much a pair's link matters, and how much what it says. The ``hints``
        are the gist's, which count towards the ``senses``.
        """
        terms = best_spans(chances[..., ASPECT, TERMS], _LEAST_TERM)
        named, said = (
            best_spans(chances[..., r, FINDINGS], _LEAST_SPAN) for r in (ASPECT, OPINION)
        )
        pairs = [(a, o) for o in said for a in (None, *named) if not overlap(a, o)]
        asked = [*pairs, *zip(terms, terms, strict=True)]
        aspects, opinions = list(named | terms), list(dict.fromkeys(o for _, o in asked))
        window = Window(graph, words, facts, states, chances)
        links, polarities, senses = window.scored(self._pairer, aspects, asked)
        links, senses = links[: len(asked)], senses[: len(asked)]
        matter = np.array([said[o] ** 0.3 * (named[a] ** 0.3 if a else 1) for a, o in pairs])
        weights = np.zeros((len(asked), 2))
        weights[: len(pairs)] = np.stack([matter, matter * sigmoid(links[: len(pairs), 0])], 1)
        weights[len(pairs) :, 1] = 0.2 * np.array(list(terms.values()))
        hints, told = np.zeros_like(senses), np.flatnonzero(weights[:, 1] > 0.02)
        weights[weights[:, 1] <= 0.02, 1] = 0
        if self._gist:
            forms = graph.form[words.start : words.stop]
            hinted = [asked[row] for row in told]
            hints[told, FIRST_TOPIC:] = self._gist.logits(forms, hinted, self._topics)
        numbers = [(aspects.index(a) + 1 if a else 0, opinions.index(o)) for a, o in asked]
        spans = {"aspects": aspects, "opinions": opinions, "pairs": numbers}
        return {name: np.array(rows, int).reshape(-1, 2) for name, rows in spans.items()} | {
            "pair features": facts.pairs(asked),
            "links": links,
            "polarities": polarities[: len(aspects)],
            "senses": senses + hints,
            "hints": hints,
            "weights": weights,
        }


def write_lessons(teacher: Path, texts: Sequence[str], folder: Path) -> None:
    """Label the texts on every core, but for the shards that the folder has already."""
    folder.mkdir(parents=True, exist_ok=True)
    shards = {
        folder / f"{at:06}.json": texts[at : at + SHARD] for at in range(0, len(texts), SHARD)
    }
    with loky.ProcessPoolExecutor(env={"OMP_NUM_THREADS": "1"}) as pool:
        jobs = [pool.submit(_write, teacher, t, f) for f, t in shards.items() if not f.exists()]
        for job in jobs:
            job.result()


def _write(folder: Path, texts: Sequence[str], file: Path) -> None:
    teacher = Teacher(folder)
    lessons = [lesson for text in texts for lesson in teacher.lessons(text)]
    columns = {name: [lesson.arrays[name] for lesson in lessons] for name in lessons[0].arrays}
    save_file({n: np.concatenate(c) for n, c in columns.items()}, file.with_suffix(".safetensors"))
    sizes = {name: list(map(len, column)) for name, column in columns.items()}
    file.write_text(json.dumps({"words": [lesson.words for lesson in lessons], "sizes": sizes}))


def read_lessons(folder: Path) -> Iterator[Lesson]:
    for file in sorted(folder.glob("*.json")):
        index, arrays = json.loads(file.read_text()), load_file(file.with_suffix(".safetensors"))
        columns = {
            name: [arrays[name][a:b] for a, b in pairwise(np.cumsum([0, *sizes]))]
            for name, sizes in index["sizes"].items()
        }
        for at, words in enumerate(index["words"]):
            yield Lesson(words, {name: column[at] for name, column in columns.items()})
