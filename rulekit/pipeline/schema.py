"""The JSON Schema of a run's records."""

import json
from pathlib import Path
from typing import Any

from rulekit.graph.fields import JSON_TYPES
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.runner import Runner

_CORE = Path(__file__).parent.with_name("record.schema.json")


def schema(**settings: Any) -> dict[str, Any]:
    """The JSON Schema of the records that ``load(**settings)`` gives, with its added fields."""
    record: dict[str, Any] = json.loads(_CORE.read_bytes())
    for field in Runner(make_context(**settings)).fields:
        owner = record if field.of == "review" else record["$defs"]["opinion"]
        described = {"description": field.doc} if field.doc else {}
        owner["properties"][field.name] = {
            "type": JSON_TYPES[field.type],
            **described,
            **field.schema,
        }
    return record
