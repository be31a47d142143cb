"""Labelled data, and the measures that score a model against it."""

from rulekit.evaluation.comparisons import ComparisonScores, side_of
from rulekit.evaluation.metrics import Counts, LabelScores
from rulekit.gold import Gold, Labelled, Offsets, fingerprint, gold_files, read_gold
from rulekit.gold.columns import LABEL_NAMES, STAR_NAMES, read_column
from rulekit.gold.comparisons import (
    Compared,
    Element,
    GoldComparison,
    comparison_files,
    read_comparisons,
)
from rulekit.gold.pooling import merge_repeats, without

__all__ = [
    "LABEL_NAMES",
    "STAR_NAMES",
    "Compared",
    "ComparisonScores",
    "Counts",
    "Element",
    "Gold",
    "GoldComparison",
    "LabelScores",
    "Labelled",
    "Offsets",
    "comparison_files",
    "fingerprint",
    "gold_files",
    "merge_repeats",
    "read_column",
    "read_comparisons",
    "read_gold",
    "side_of",
    "without",
]
