"""Long runs: workers, clusters, progress, and output that survives a crash."""
