"""The encoder at run time."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rulekit.encoding import ENCODER_FILE, TOKENIZER_FILE, hurried, vector_layer
from rulekit.encoding.pieces import Pieces
from rulekit.graph import Evidence, Graph, Vectors
from rulekit.models import Model
from rulekit.text.sentences import boundary_strength

_WORTH_THREADS = 10_000_000
"""In bytes. A smaller network, such as the English one, is slower on several threads."""


class Encoder:
    """An int8 ONNX encoder.

    Each window is a call of its own. Quantisation scales are taken from the input, so sharing a
    call would make one review's vectors depend on another's.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.layer = vector_layer(model)
        self._session = model.session(ENCODER_FILE)
        self._is_large = model.file(ENCODER_FILE).stat().st_size >= _WORTH_THREADS
        self.width: int = self._session.get_outputs()[0].shape[-1]

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(Tokenizer.from_file(str(self.model.file(TOKENIZER_FILE))))

    @cached_property
    def _spread(self) -> Any:
        """The same network on a few threads, unless the process is told to keep to one."""
        import loky

        threads = 1 if os.environ.get("OMP_NUM_THREADS") == "1" else min(loky.cpu_count(), 4)
        return self._session if threads == 1 else self.model.session(ENCODER_FILE, threads)

    def encode(self, words: Sequence[str]) -> NDArray[np.float32]:
        """The vectors of one window's words."""
        encoded = self.pieces.encode(words)._asdict()
        inputs = {name: np.array(column, np.int64) for name, column in encoded.items()}
        session = self._spread if self._is_large and hurried.get() else self._session
        vectors: NDArray[np.float32] = session.run(None, inputs)[0]
        return vectors

    def windows(self, graph: Graph) -> list[range]:
        return windows_of(graph, self.pieces)

    def vectors(self, words: Sequence[str], windows: Sequence[range]) -> Vectors:
        """The layer for a whole review."""
        rows = [self.encode(words[window.start : window.stop]) for window in windows]
        values = np.concatenate(rows) if rows else np.zeros((0, self.width), np.float32)
        return Vectors(values, windows, Evidence("model", self.layer))


def windows_of(graph: Graph, pieces: Pieces) -> list[range]:
    """Windows that keep a graph's sentences whole where they fit."""

    def strength(word: int) -> int:
        return 9 if graph.sentence_of[word].start == word else boundary_strength(graph.form, word)

    return list(pieces.windows(graph.form, strength))
