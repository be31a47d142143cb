"""From candidates to findings: scope, then polarity, then selection."""
