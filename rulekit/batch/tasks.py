"""What is done to one batch. The same functions run in this process, in workers and on clusters."""

import json
from collections.abc import Sequence
from dataclasses import replace

from rulekit.graph import Graph, to_conllu
from rulekit.pipeline.pipeline import Pipeline
from rulekit.records import Result, Review


def results_of(pipeline: Pipeline, batch: Sequence[Review]) -> list[Result]:
    """The results, without their graphs."""
    return [replace(result, graph=None) for result in pipeline.process(batch)]


def lines_of(pipeline: Pipeline, batch: Sequence[Review]) -> list[bytes]:
    """The results as JSON Lines."""
    return [result.to_json() for result in pipeline.process(batch)]


def lines_with_parses(pipeline: Pipeline, batch: Sequence[Review]) -> list[bytes]:
    """The results as JSON Lines, each with its parse as annotated CoNLL-U."""
    results = pipeline.process(batch)
    for result in results:
        record = result.to_dict()
        noted = [name for name in ("fields", "error", "language") if record.get(name)]
        noted += ["opinions", "sentiment"] if pipeline.goals else []
        comments = {name: json.dumps(record[name]) for name in noted}
        result.conllu = to_conllu(result.graph or Graph(result.text), result.id, comments)
    return [result.to_json() for result in results]
