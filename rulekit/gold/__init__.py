"""Labelled reviews, for training and evaluation."""

from rulekit.files.labels import Gold, Labelled, Offsets, fingerprint
from rulekit.gold.formats import gold_files, read_gold

__all__ = ["Gold", "Labelled", "Offsets", "fingerprint", "gold_files", "read_gold"]
