"""Long runs: workers, clusters, progress, and output that survives a crash."""

import gc


def collect_seldom() -> None:
    """Graphs are many small objects with few cycles, so frequent collections only cost time."""
    gc.set_threshold(50_000, 5, 10)
