"""What is done to one batch. The same functions run in this process, in workers and on clusters."""

import json
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from rulekit.graph import Graph, to_conllu
from rulekit.pipeline.runner import Runner
from rulekit.records import Result, Review

_SHORT, _MOST_REMEMBERED = 200, 20_000
_remembered: WeakKeyDictionary[Runner, dict[object, Result]] = WeakKeyDictionary()


def results_of(pipeline: Runner, batch: Sequence[Review]) -> list[Result]:
    """The results, without their graphs. A short text that repeats is done once."""
    known = _remembered.setdefault(pipeline, {})
    if len(known) > _MOST_REMEMBERED:
        known.clear()
    keys = [
        at
        if r.graph is not None or r.error or r.aspects or len(r.text) > _SHORT
        else (r.text, *r.columns)
        for at, r in enumerate(batch)
    ]
    fresh = {key: review for key, review in zip(keys, batch, strict=True) if key not in known}
    done = {
        key: replace(r, graph=None)
        for key, r in zip(fresh, pipeline.process(list(fresh.values())), strict=True)
    }
    known |= {key: result for key, result in done.items() if isinstance(key, tuple)}
    results = (known[key] if isinstance(key, tuple) else done[key] for key in keys)
    return [
        replace(
            result,
            id=review.id or "",
            fields=review.fields,
            columns=list(review.columns),
            opinions=list(result.opinions),
            comparisons=list(result.comparisons),
        )
        for result, review in zip(results, batch, strict=True)
    ]


def lines_of(pipeline: Runner, batch: Sequence[Review]) -> list[bytes]:
    """The results as JSON Lines."""
    return [result.to_json() for result in results_of(pipeline, batch)]


def lines_with_parses(pipeline: Runner, batch: Sequence[Review]) -> list[bytes]:
    """The results as JSON Lines, each with its parse as annotated CoNLL-U."""
    results = pipeline.process(batch)
    for result in results:
        record = result.to_dict()
        noted = [
            name
            for name in ("fields", "columns", "error", "language", "comparisons", "ratings")
            if record.get(name)
        ]
        comments = {name: json.dumps(record[name], default=str) for name in noted}
        if pipeline.goals:  # Stanza keeps "# sentiment" for an integer
            comments["opinions"] = json.dumps(record["opinions"])
            comments["review_sentiment"] = json.dumps(record["sentiment"])
        result.conllu = to_conllu(result.graph or Graph(result.text), result.id, comments)
    return [result.to_json() for result in results]
