"""Moved to ``rulekit.parses.corpus``."""

from rulekit.parses.corpus import open_corpus

__all__ = ["open_corpus"]
