"""Scoring output against labels, by character offsets."""
