"""The names of the layers that stages read and write."""

from rulekit.encoding import vector_layer
from rulekit.opinions.layers import (
    CLASSIFIED,
    COMPARISONS,
    GIVEN,
    NEVER_COMPARING,
    NOT_COMPARING,
    OPINIONS,
    RULE_RELATIONS,
    SCOPE,
    SENTIMENT,
    STRENGTH_ADDED,
    STRENGTH_FACTOR,
)
from rulekit.plugin.parts import SYNTAX, WORDS

__all__ = [
    "CLASSIFIED",
    "COMPARISONS",
    "GIVEN",
    "NEVER_COMPARING",
    "NOT_COMPARING",
    "OPINIONS",
    "RULE_RELATIONS",
    "SCOPE",
    "SENTIMENT",
    "STRENGTH_ADDED",
    "STRENGTH_FACTOR",
    "SYNTAX",
    "WORDS",
    "vector_layer",
]
