"""Small cases that state which aspects must, and must not, get which polarity."""

from collections.abc import Mapping
from typing import Any

from rulekit.records import Result

_OPPOSITE = {"positive": "negative", "negative": "positive"}


def meets(result: Result, case: Mapping[str, Any]) -> bool:
    """Whether each ``expect`` pair is found without its opposite, and no ``never`` pair is.

    A pair is part of an aspect, or ``*`` for any, and a polarity. A case may also state the
    review's ``sentiment``.
    """

    def has(aspect: str, polarity: str) -> bool:
        named = (
            o for o in result.opinions if aspect == "*" or (o.aspect and aspect in o.aspect.text)
        )
        return any(opinion.polarity == polarity for opinion in named)

    opposites = [[name, _OPPOSITE[polarity]] for name, polarity in case["expect"] if name != "*"]
    never = [*case["never"], *(pair for pair in opposites if pair not in case["expect"])]
    if case.get("sentiment", result.sentiment.label) != result.sentiment.label:
        return False
    return all(has(*pair) for pair in case["expect"]) and not any(has(*pair) for pair in never)
