"""A whole corpus as one graph, stored as arrays, so that a search starts at once."""

from __future__ import annotations

import io
import json
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rulekit.batch.identity import digest
from rulekit.batch.progress import tracked
from rulekit.files.inputs import Inputs
from rulekit.graph import ROOT, Evidence, Graph, Scores
from rulekit.graph.model import LAYER_KINDS
from rulekit.messages import warn
from rulekit.parses.cache import Parses
from rulekit.records import Review

_STRINGS = ("form", "folded", "term", "lemma", "upos", "xpos", "feats", "deprel")
_NUMBERS = ("start", "end", "head")


class _Children:
    """``graph.children``, without a list for each word."""

    def __init__(self, head: Any) -> None:
        order = np.argsort(head, kind="stable")
        self._words = order.data
        self._bounds = np.searchsorted(head[order], np.arange(len(head) + 1)).data

    def __getitem__(self, word: int) -> Sequence[int]:
        return self._words[self._bounds[word] : self._bounds[word + 1]]


class _Sentences:
    """``graph.sentence_of``, likewise."""

    def __init__(self, stops: list[int]) -> None:
        self._bounds = [0, *stops]

    def __getitem__(self, word: int) -> range:
        at = bisect_right(self._bounds, word)
        return range(self._bounds[at - 1], self._bounds[at])


class Corpus(Graph):
    """Reviews end to end. A column is unpacked when a pattern first reads it."""

    def __init__(self, packed: bytes) -> None:
        self._arrays = np.load(io.BytesIO(packed), allow_pickle=False)
        for name in ("multiwords", *LAYER_KINDS):
            setattr(self, name, {})
        self.scores = {
            name.partition("/")[2]: Scores(memoryview(self._arrays[name]), Evidence("model", name))
            for name in self._arrays
            if name.startswith("scores/")
        }

    def __len__(self) -> int:
        return len(self.head)

    def __getattr__(self, name: str) -> Any:
        arrays = self._arrays
        value: Any
        if name in _STRINGS:
            value = np.array(self._json(f"{name}/values"), object)[arrays[name]].tolist()
        elif name in _NUMBERS:
            value = memoryview(arrays[name])
        elif name == "text":
            value = arrays["text"].tobytes().decode(errors="surrogatepass")
        elif name == "children":
            value = _Children(arrays["head"])
        elif name == "sentence_of":
            value = _Sentences(arrays["stops"].tolist())
        elif name == "sentences":
            value = list(map(range, [0, *arrays["stops"].tolist()], arrays["stops"].tolist()))
        else:
            raise AttributeError(name)
        setattr(self, name, value)
        return value

    def _json(self, name: str) -> Any:
        return json.loads(self._arrays[name].tobytes())

    @cached_property
    def _reviews(self) -> tuple[list[int], list[str]]:
        return self._arrays["firsts"].tolist(), self._json("ids")

    @cached_property
    def sentence_count(self) -> int:
        return len(self._arrays["stops"])

    def review_id(self, word: int) -> str:
        """The id of the review that a word is in."""
        firsts, ids = self._reviews
        return ids[bisect_right(firsts, word) - 1]


def pack(reviews: Iterable[Review]) -> bytes:
    """Join parsed reviews into what ``Corpus`` reads."""
    codes: dict[str, dict[str, int]] = {name: {} for name in _STRINGS}
    columns: dict[str, Any] = {n: array("i") for n in (*_STRINGS, *_NUMBERS, "stops", "firsts")}
    texts, ids = [], []
    words = characters = 0
    for review in reviews:
        if (graph := review.graph) is None:
            warn(f"id {review.id}: {review.error}")
            continue
        for name, known in codes.items():
            columns[name].extend([known.setdefault(v, len(known)) for v in getattr(graph, name)])
        columns["start"].extend([offset + characters for offset in graph.start])
        columns["end"].extend([offset + characters for offset in graph.end])
        columns["head"].extend([head if head == ROOT else head + words for head in graph.head])
        columns["stops"].extend([sentence.stop + words for sentence in graph.sentences])
        columns["firsts"].append(words)
        for name, layer in graph.scores.items():
            columns.setdefault(f"scores/{name}", array("f")).extend(layer.values)
        texts.append(graph.text)
        ids.append(review.id)
        words, characters = words + len(graph), characters + len(graph.text) + 1
    blobs = {f"{name}/values": json.dumps(list(known)).encode() for name, known in codes.items()}
    blobs |= {
        "ids": json.dumps(ids).encode(),
        "text": "\n".join(texts).encode(errors="surrogatepass"),
    }
    arrays: dict[str, Any] = columns | {
        name: np.frombuffer(blob, np.uint8) for name, blob in blobs.items()
    }
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    return packed.getvalue()


def open_corpus(inputs: Inputs, parses: Parses, workers: int | None = None) -> Corpus:
    """The inputs as a corpus. Only reviews that were never seen are parsed."""
    key = (
        f"corpus {parses.version} {inputs.options} {digest(inputs.files)}"
        if inputs.repeatable
        else ""
    )
    packed = parses.store.get(key)
    if packed is None:
        packed = pack(tracked(parses(inputs, workers), inputs, "parsing"))
        if key:
            parses.store.set(key, packed)
    return Corpus(packed)
