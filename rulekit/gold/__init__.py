"""Labelled reviews, for training and evaluation."""

from rulekit.gold.formats import gold_files, read_gold
from rulekit.gold.labels import Gold, Labelled, Offsets, fingerprint

__all__ = ["Gold", "Labelled", "Offsets", "fingerprint", "gold_files", "read_gold"]
