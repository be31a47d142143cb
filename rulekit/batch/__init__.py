"""Long runs: workers, clusters, progress, and output that survives a crash."""

import atexit
import gc


def collect_seldom() -> None:
    """For rulekit's own processes, never a caller's.

    Models and graphs are many small objects with few cycles, so collecting only costs time. Most
    of all at exit, when the system is about to take all the memory back.
    """
    gc.set_threshold(300_000, 5, 10)
    atexit.register(gc.freeze)
