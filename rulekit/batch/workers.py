"""Spreading batches over processes, with the results in order and memory bounded."""

import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain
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

_WORTH_WORKERS = 80_000
"""Fewer characters than this are done before a worker could start."""
_AHEAD = 4


def map_batches(
    pipeline: Runner,
    task: Task[Output],
    batches: Iterable[Sequence[Review]],
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[Output]:
    """Apply a task to each batch. ``workers`` defaults to all cores, or one beside a GPU."""
    batches = iter(batches)
    if workers is not None and workers < 1:
        raise RulekitError("workers must be 1 or more")
    start: list[Sequence[Review]] = []
    if cluster:
        from rulekit.batch.cluster import on_cluster

        place = on_cluster(pipeline, cluster)
    else:
        size = 0
        while workers != 1 and size < _WORTH_WORKERS:
            if (batch := next(batches, None)) is None:
                workers = 1
            elif batch or start:
                start.append(batch)
                size += sum(len(review.text) + 20 for review in batch)
            else:
                yield task(pipeline, batch)
        raw = any(review.graph is None for batch in start for review in batch)
        # Loading the parser here first makes one download and one error, not one a worker.
        if raw and pipeline.parser.uses_gpu and not workers:
            workers = 1
        if workers == 1:
            yield from (task(pipeline, batch) for batch in chain(start, batches))
            return
        place = _on_processes(pipeline, workers)
    with place as (submit, count):
        pending: deque[Any] = deque()
        for batch in chain(start, batches):
            pending.append(submit(task, batch))
            while pending and (len(pending) > _AHEAD * count() or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _on_processes(
    pipeline: Runner, workers: int | None
) -> Iterator[tuple[Submit, Callable[[], int]]]:
    import cloudpickle
    import loky

    count = workers or loky.cpu_count()
    context = pipeline.context
    # Fresh interpreters, not forks: a fork inherits the locks of this process's threads.
    executor = loky.ProcessPoolExecutor(
        count,
        initializer=_start_worker,
        initargs=(os.getpid(),),
        env=dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    )
    recipe = cloudpickle.dumps((type(pipeline), context.settings, context.plugins, pipeline.goals))

    def submit(task: Task[Any], batch: Sequence[Review]) -> Any:
        return executor.submit(_work, recipe, task, batch)

    try:
        yield submit, lambda: count
    except BrokenExecutor as error:
        raise RulekitError(
            "a worker was killed, perhaps for memory. Try fewer --workers."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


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
