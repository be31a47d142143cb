"""The voters at run time. Each gives the logits of the labels for one text."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from rulekit.api.models import Bag, Floats, Linear, Model, WordTable
from rulekit_sentiment.text import cluster_features, gram_features, words_of

PIECES_FILE = "pieces.model"
MOST_PIECES = 200


class Text:
    """One text, with what several voters read of it."""

    def __init__(self, text: str, bag: Bag) -> None:
        self.text, self.words, self._bag = text, words_of(text), bag

    @cached_property
    def weighed(self) -> tuple[list[int], Floats]:
        return self._bag.weigh(gram_features(self.words))


Voter = Callable[[Text], Floats]


def _perceptron(model: Model, name: str) -> Voter:
    """Layers over the bag of n-grams. With one layer it is maximum entropy."""
    arrays = model.read_arrays(name)

    def vote(text: Text) -> Floats:
        rows, weights = text.weighed
        values: Floats = weights @ arrays["weights 0"][rows] + arrays["bias 0"]
        for layer in range(1, len(arrays) // 2):
            values = np.maximum(values, 0) @ arrays[f"weights {layer}"] + arrays[f"bias {layer}"]
        return values

    return vote


def _bayes(model: Model, name: str) -> Voter:
    linear, clusters = Linear.load(model, name), model.read_json("clusters.json")
    return lambda text: linear.logits(cluster_features(text.words, clusters))


def cut(cutter: Any, words: list[str]) -> list[str]:
    """A text's sub-words; never none."""
    pieces: list[str] = cutter.encode(" ".join(words), out_type=str)
    return pieces[:MOST_PIECES] or [""]


def _bilstm(model: Model, name: str) -> Voter:
    from sentencepiece import SentencePieceProcessor

    cutter = SentencePieceProcessor(model_proto=model.file(PIECES_FILE).read_bytes())
    table, network = WordTable.load(model, "pieces"), model.session(f"{name}.onnx")
    return lambda t: network.run(None, {"rows": table.lookup(cut(cutter, t.words))[None]})[0][0]


def encoder_window(text: Text, pieces: Any) -> list[str]:
    """The words that fit into an encoder's first window; never none."""
    words = text.text.split() or ["."]
    return words[: next(pieces.windows(words, lambda word: word)).stop]


def _encoder(model: Model, name: str) -> Voter:
    from rulekit.api.models import Encoder

    encoder, network = Encoder(model), model.session(f"{name}-head.onnx")

    def vote(text: Text) -> Floats:
        rows = encoder.encode(encoder_window(text, encoder.pieces))
        return network.run(None, {"rows": rows[None]})[0][0]  # type: ignore[no-any-return]

    return vote


LOADERS: dict[str, Callable[[Model, str], Voter]] = {
    "bilstm": _bilstm,
    "bayes": _bayes,
    "mlp": _perceptron,
    "maxent": _perceptron,
    "encoder": _encoder,
}
