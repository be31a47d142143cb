"""The one model that all stages share."""

from rulekit.graph.conllu import read_conllu, to_conllu, word_offsets
from rulekit.graph.layers import POLARITIES, Evidence, Label, Link, Polarity, Scores, Span, Vectors
from rulekit.graph.model import ROOT, Graph, Word, fold

__all__ = [
    "POLARITIES",
    "ROOT",
    "Evidence",
    "Graph",
    "Label",
    "Link",
    "Polarity",
    "Scores",
    "Span",
    "Vectors",
    "Word",
    "fold",
    "read_conllu",
    "to_conllu",
    "word_offsets",
]
