"""The one model that all stages share."""

from rulekit.graph.conllu import read_conllu, to_conllu, word_offsets
from rulekit.graph.layers import (
    COMPARISON_TYPES,
    DIRECTIONS,
    POLARITIES,
    ROLES,
    ComparisonType,
    Direction,
    Evidence,
    Label,
    Link,
    Polarity,
    Rating,
    Ratings,
    Relation,
    Scores,
    Span,
    Vectors,
)
from rulekit.graph.model import ROOT, Graph, Word, fold

__all__ = [
    "COMPARISON_TYPES",
    "DIRECTIONS",
    "POLARITIES",
    "ROLES",
    "ROOT",
    "ComparisonType",
    "Direction",
    "Evidence",
    "Graph",
    "Label",
    "Link",
    "Polarity",
    "Rating",
    "Ratings",
    "Relation",
    "Scores",
    "Span",
    "Vectors",
    "Word",
    "fold",
    "read_conllu",
    "to_conllu",
    "word_offsets",
]
