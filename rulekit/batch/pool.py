"""Worker processes on this machine, each with a pipeline of its own."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from rulekit.batch import collect_seldom
from rulekit.errors import RulekitError
from rulekit.messages import logger
from rulekit.pipeline.runner import Runner
from rulekit.plugin.parts import Context
from rulekit.records import Review

Output = TypeVar("Output")
Task = Callable[[Any, Sequence[Review]], Output]
"""Takes a pipeline of the same class as the caller's, and a batch."""
Submit = Callable[[Task[Any], Sequence[Review]], Any]
"""Starts a task on a batch somewhere, and returns a future."""
Place = tuple[Submit, Callable[[], int]]
"""Where batches can be sent, and how many workers it has now."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def cores() -> int:
    """How many this process may use."""
    import loky

    return int(loky.cpu_count())


class Pool:
    """The processes start at once, but load no model before their first batch."""

    def __init__(
        self, count: int, kind: type[Runner], context: Context, goals: Collection[str] | None = None
    ) -> None:
        import cloudpickle
        import loky

        self._count = count
        self._recipe = cloudpickle.dumps((kind, context.settings, context.plugins, goals))
        # Fresh interpreters, not forks: a fork inherits the locks of this process's threads.
        self._executor = loky.ProcessPoolExecutor(
            count, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        for _ in range(count):
            self._submit(_get_ready, [])

    def _submit(self, task: Task[Any], batch: Sequence[Review]) -> Any:
        return self._executor.submit(_work, self._recipe, task, batch)

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def __enter__(self) -> Place:
        return self._submit, lambda: self._count

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.close()
        if isinstance(error, BrokenExecutor):
            raise RulekitError(
                "a worker was killed, perhaps for memory. Try fewer --workers."
            ) from error


def _start_worker(parent: int) -> None:
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    collect_seldom()
    logger.disabled = True  # it has said all that loading has to say

    def leave_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


@cache
def _pipeline(recipe: bytes) -> Runner:
    kind, settings, plugins, goals = pickle.loads(recipe)  # from the parent, never from a file
    pipeline: Runner = kind(Context(settings, plugins), goals)
    return pipeline


def _work(recipe: bytes, task: Task[Output], batch: Sequence[Review]) -> Output:
    return task(_pipeline(recipe), batch)


def _get_ready(pipeline: Runner, batch: Sequence[Review]) -> None:
    """A task with nothing to do, for which a worker makes its pipeline."""
