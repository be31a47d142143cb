"""What is done to one batch. The same functions run in this process, in workers and on clusters."""

import json
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from rulekit.files.added import column_of
from rulekit.graph import Graph, to_conllu
from rulekit.pipeline.runner import Runner
from rulekit.records import Result, Review

_SHORT, _MOST_REMEMBERED = 200, 20_000
_COMMENTED = ("fields", "columns", "error", "language", "comparisons")
_remembered: WeakKeyDictionary[Runner, dict[object, Result]] = WeakKeyDictionary()


def results_of(pipeline: Runner, batch: Sequence[Review]) -> list[Result]:
    """The results, without their graphs. A short text that repeats is done once."""
    known = _remembered.setdefault(pipeline, {})
    if len(known) > _MOST_REMEMBERED:
        known = _remembered[pipeline] = {}  # not cleared, as another thread may be reading it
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
    results = (done[key] if key in done else known[key] for key in keys)
    return [
        replace(
            result,
            id=review.id or "",
            fields=review.fields,
            columns=list(review.columns),
            opinions=list(result.opinions),
            extra=dict(result.extra),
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
        noted = {name: name for name in _COMMENTED if record.get(name)}
        noted |= {f.name: column_of(f) for f in pipeline.fields if f.name in result.extra}
        comments = {key: json.dumps(record[name], default=str) for name, key in noted.items()}
        if pipeline.goals:  # Stanza keeps "# sentiment" for an integer
            comments["opinions"] = json.dumps(record["opinions"])
            comments["review_sentiment"] = json.dumps(record["sentiment"])
        result.conllu = to_conllu(result.graph or Graph(result.text), result.id, comments)
    return [result.to_json() for result in results]
