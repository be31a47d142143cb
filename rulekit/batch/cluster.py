"""Running batches on Dask distributed."""

import logging
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock
from typing import Any
from uuid import uuid4

from rulekit.batch.identity import files_of, plugin_paths
from rulekit.batch.pool import Place, Task
from rulekit.errors import RulekitError, needing_extra
from rulekit.pipeline.runner import Runner
from rulekit.plugin.parts import Context
from rulekit.records import Review

with needing_extra("cluster", "--cluster", ["distributed"]):
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker

_PATIENCE = 60


class _Shipment(WorkerPlugin):
    """The user's rules, lexicons, models and other files. Dask gives it to every worker."""

    def __init__(self, pipeline: Runner) -> None:
        self.name = f"rulekit-{uuid4().hex}"
        self._version = version("rulekit-opinions")
        self._kind = type(pipeline)
        self._goals, self._plugins = pipeline.goals, pipeline.context.plugins
        self._settings = settings = pipeline.context.settings
        self._files: dict[Path, bytes] = {}
        self._places: dict[Path, Path] = {}
        if any(
            not files_of(folder)
            for folder in plugin_paths(pipeline.context, downloads=True).values()
        ):
            _ = pipeline.parser  # one download, which the user keeps
        for number, (_name, path) in enumerate(settings.paths()):
            place = self._places[path] = Path(str(number), path.resolve().name)
            for file in files_of(path):
                self._files[place / file.relative_to(path)] = file.read_bytes()

    def setup(self, worker: Any) -> None:
        self._folder = Path(mkdtemp(dir=worker.local_directory))
        for place, content in self._files.items():
            (self._folder / place).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / place).write_bytes(content)
        self._files = {}
        self._lock = Lock()
        self._pipeline: Runner | None = None

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def run(self, task: Task[Any], batch: Sequence[Review]) -> Any:
        # Threads would only contend for the interpreter.
        with self._lock:
            self._pipeline = self._pipeline or self._load()
            return task(self._pipeline, batch)

    def _load(self) -> Runner:
        if (here := version("rulekit-opinions")) != self._version:
            raise RulekitError(f"a worker has rulekit {here}, and this machine {self._version}.")
        settings = self._settings.moved(lambda path: self._folder / self._places[path])
        return self._kind(Context(settings, self._plugins), self._goals)


def _work(name: str, task: Task[Any], batch: Sequence[Review]) -> Any:
    return get_worker().plugins[name].run(task, batch)


@contextmanager
def on_cluster(pipeline: Runner, address: str) -> Iterator[Place]:
    """Connect to a scheduler. Dask runs again whatever a lost worker was doing."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RulekitError(
            f"no Dask scheduler answers at {address}. Start one with 'dask scheduler', and "
            "workers with 'dask worker ADDRESS'."
        ) from error
    with client:
        shipment = _Shipment(pipeline)
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            client.register_plugin(shipment, name=shipment.name)
            count = lru_cache(maxsize=1)(lambda _: max(len(client.nthreads()), 1))

            def submit(task: Task[Any], batch: Sequence[Review]) -> Any:
                return client.submit(partial(_work, shipment.name, task, batch), key=uuid4().hex)

            yield submit, lambda: count(time.monotonic() // 5)
        except TimeoutError as error:
            raise RulekitError(f"the cluster at {address} has no workers. Start some.") from error
        except (KilledWorker, CancelledError) as error:
            raise RulekitError(f"the cluster at {address} lost the work: {error}") from error
        finally:
            with suppress(Exception):  # the scheduler may be what failed
                client.unregister_worker_plugin(shipment.name)
