"""Moved to ``rulekit.parses.cache``."""

from rulekit.parses.cache import Parses, cache_folder, clear_cache, open_cache

__all__ = ["Parses", "cache_folder", "clear_cache", "open_cache"]
