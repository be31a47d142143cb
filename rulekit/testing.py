"""For the tests of a plugin: graphs from CoNLL-U, and a check of a stage's contract."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from rulekit.batch.pipeline import Pipeline
from rulekit.errors import RulekitError, unknown
from rulekit.graph import POLARITIES, Field, Graph, Link, Scores, Span, Vectors
from rulekit.graph.conllu import graph_from_conllu
from rulekit.graph.model import COLUMNS, LAYER_KINDS
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.order import fields_of, sources_of
from rulekit.plugin.parts import SYNTAX, WORDS, Stage
from rulekit.records import Result

__all__ = ["check_stage", "graph_from_conllu"]
_ALWAYS = ("", "\U0001f60d <b>It isn\u2019t</b> ba\u0301d.\n\nNo", "The lid is good.")


def check_stage(
    stage: Stage | str, reviews: Iterable[str | Graph] = (), **settings: Any
) -> list[Graph]:
    """Run a stage, or the installed one of that name, and return the reviews' graphs.

    It raises ``AssertionError`` unless the stage writes exactly the layers that it declares, reads
    no other than it declares, stays within the words, names its evidence, gives its fields values
    of their types, and treats a review the same in any batch. An empty review and a few awkward
    ones are tried too. The keywords are those of ``rulekit.load``.
    """
    context = make_context(**settings)
    offered = {other.name: other for other in context.stages}
    if isinstance(stage, str):
        if stage not in offered:
            raise RulekitError(f"{unknown('stage', stage, offered)}. Is its plugin installed?")
        stage = offered[stage]
    context.stages = list((offered | {stage.name: stage}).values())
    layers = Pipeline(context, list(stage.provides)).layers
    read = sources_of(stage, layers) - {WORDS}
    given = list(reviews)
    before = []
    for result in Pipeline(context, sorted(read) or [WORDS]).pipe([*given, *_ALWAYS]):
        assert result.graph is not None, f"cannot prepare {result.text!r}: {result.error}"
        before.append(result.graph.bare(read - {SYNTAX}))
    stage.load(layers)
    together = _run(stage, before)
    alone = [_run(stage, [graph])[0] for graph in reversed(before)][::-1]
    for start, graph, single in zip(before, together, alone, strict=True):
        faults = list(_faults(stage, start, graph))
        if stage.fields:
            faults += _unfit(graph, fields_of(context.stages))
        if not _same(_layers(graph), _layers(single)):
            faults.append("gives another result in another batch")
        assert not faults, f"on {graph.text!r}, the stage '{stage.name}' {'; '.join(faults)}"
    return together[: len(given)]


def _unfit(graph: Graph, declared: list[Field]) -> list[str]:
    try:
        Result("", graph.text).fill(graph, declared)
    except RulekitError as error:
        return [f"gives a wrong value: {error}"]
    return []


def _run(stage: Stage, graphs: list[Graph]) -> list[Graph]:
    copies = deepcopy(graphs)
    stage.run(copies)
    return copies


def _layers(graph: Graph) -> dict[str, Any]:
    return {name: layer for kind in LAYER_KINDS for name, layer in getattr(graph, kind).items()}


def _parts(value: Any) -> list[Any]:
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, dict):
        return sorted(value.items())
    return list(value) if isinstance(value, list | tuple) else []


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    ours, theirs = _parts(one), _parts(other)
    if not ours and not theirs:
        return bool(one == other)
    return len(ours) == len(theirs) and all(map(_same, ours, theirs))


def _faults(stage: Stage, before: Graph, graph: Graph) -> Iterator[str]:
    old, new = _layers(before), _layers(graph)
    if any(getattr(before, name) != getattr(graph, name) for name in ("text", *COLUMNS)):
        yield "changes the text, the words or the tree"
    for name in sorted({*old, *new, *stage.provides}):
        if name not in stage.provides:
            if name not in old or not _same(old[name], new.get(name)):
                yield f"writes the layer '{name}', which is not in its 'provides'"
        elif name not in new:
            if len(graph):
                yield f"does not write the layer '{name}' of its 'provides'"
        else:
            yield from (f"{fault} in '{name}'" for fault in _flaws(new[name], len(graph)))


def _flaws(value: Any, words: int) -> Iterator[str]:
    if isinstance(value, Span) and not 0 <= value.start <= value.head < value.stop <= words:
        yield f"has a span outside the words, or a head outside its span: {value}"
    elif isinstance(value, Scores | Vectors):
        if len(value.values) != words:
            yield f"has {len(value.values)} values for {words} words"
        return
    elif isinstance(value, Link):
        if not (value.aspect or value.opinion):
            yield "has a link with neither end"
        if value.polarity not in (None, *POLARITIES):
            yield f"has the polarity {value.polarity!r}"
        if not (0 <= value.confidence <= 1 and -1 <= value.score <= 1):
            yield "has a confidence outside 0 to 1, or a score outside -1 to 1"
        if not value.evidence and value.polarity:
            yield "has a link with no evidence"
    for part in _parts(value):
        yield from _flaws(part, words)
