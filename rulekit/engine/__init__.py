"""Matching rules against graphs, and running them to a fixpoint."""
