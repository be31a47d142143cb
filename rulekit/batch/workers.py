"""Spreading batches over processes, with the results in order and memory bounded."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import Any

from rulekit.batch.pool import Output, Place, Pool, Task, cores
from rulekit.errors import RulekitError
from rulekit.pipeline.runner import Runner
from rulekit.records import Review

WORTH_WORKERS = 80_000
"""Fewer characters than this are done before a worker could start."""
_QUEUED = 2
"""The batches that a worker is given, so that it has work while this process does one."""
_AHEAD = 6


def map_batches(
    pipeline: Runner,
    task: Task[Output],
    batches: Iterable[Sequence[Review]],
    workers: int | None = None,
    cluster: str | None = None,
    pool: Pool | None = None,
) -> Iterator[Output]:
    """Apply a task to each batch. ``workers`` defaults to all cores, or one beside a GPU.

    This process is one of the workers, unless they are a cluster's. The others are those of
    ``pool``, if they have been started already.
    """
    batches = iter(batches)
    if workers is not None and workers < 1:
        raise RulekitError("workers must be 1 or more")
    start: list[Sequence[Review]] = []
    place: AbstractContextManager[Place]
    if cluster:
        from rulekit.batch.cluster import on_cluster

        place = on_cluster(pipeline, cluster)
    else:
        size = 0
        while workers != 1 and size < WORTH_WORKERS:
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
        if (workers := workers or cores()) == 1:
            if pool:
                pool.close()
            yield from (task(pipeline, batch) for batch in chain(start, batches))
            return
        place = pool or Pool(workers - 1, type(pipeline), pipeline.context, pipeline.goals)
    with place as (submit, count):
        pending: deque[Any] = deque()
        for batch, following in _with_following(chain(start, batches)):
            # Near the end the queues shorten, so that all finish together.
            here = not cluster and sum(not f.done() for f in pending) >= following * count()
            pending.append(_do_here(pipeline, task, batch) if here else submit(task, batch))
            while pending and (len(pending) > _AHEAD * (count() + 1) or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _with_following(batches: Iterator[Sequence[Review]]) -> Iterator[tuple[Sequence[Review], int]]:
    """Each batch with the number of those after it, counted up to ``_QUEUED``."""
    ahead = deque(islice(batches, _QUEUED))
    while ahead:
        ahead.extend(islice(batches, 1))
        yield ahead.popleft(), len(ahead)


def _do_here(pipeline: Runner, task: Task[Output], batch: Sequence[Review]) -> Future[Output]:
    from threadpoolctl import threadpool_limits

    done: Future[Output] = Future()
    with threadpool_limits(1):  # the other cores are taken
        done.set_result(task(pipeline, batch))
    return done
