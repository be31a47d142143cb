"""Stored parses for the rule tools: a cache of single reviews, and a whole corpus as arrays."""
