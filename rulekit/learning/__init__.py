"""Double propagation across a corpus: count, reach the fixpoint, write lexicons."""
