"""Parses and model scores, kept so that editing a rule never parses again."""

import hashlib
import os
import shutil
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from rulekit.batch.identity import code_of, downloaded_files, files_of, plugin_paths
from rulekit.batch.pipeline import Pipeline
from rulekit.batch.workers import map_batches
from rulekit.errors import RulekitError
from rulekit.files.batches import batches, numbered
from rulekit.graph import storage
from rulekit.plugin.parts import SYNTAX, Context
from rulekit.records import Review
from rulekit.text.words import LEXICONS

_FORMAT = 1
_MEGABYTES = 1000


def cache_folder() -> Path:
    return Path(os.environ.get("RULEKIT_CACHE_DIR") or platformdirs.user_cache_dir("rulekit"))


class _BytesOnly(diskcache.Disk):
    """diskcache would unpickle a value that is marked so. None here is."""

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        pickled = mode == diskcache.core.MODE_PICKLE
        return None if pickled else super().fetch(mode, filename, value, read)


def open_cache() -> diskcache.Cache:
    """The store. When it is full, what was stored first goes first."""
    limit = os.environ.get("RULEKIT_CACHE_MB", str(_MEGABYTES))
    if not limit.isdecimal():
        raise RulekitError(f"RULEKIT_CACHE_MB is '{limit}'; it must be a whole number.")
    folder = cache_folder() / "parses"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds users' text
    return diskcache.Cache(folder, disk=_BytesOnly, size_limit=int(limit) * 2**20, cull_limit=100)


def clear_cache() -> int:
    """Remove the store, and return how many bytes it held."""
    folder = cache_folder() / "parses"
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    shutil.rmtree(folder, ignore_errors=True)
    return size


def _parse(pipeline: Pipeline, batch: Sequence[Review]) -> list[bytes | str]:
    """Each review's stored graph, or its error."""
    return [
        storage.dumps(r.graph.bare(pipeline.goals)) if r.graph is not None else str(r.error)
        for r in pipeline.process(batch)
    ]


class Parses:
    """Gives reviews their parse and the learned scorers' layers, from the cache where it can."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.layers = context.scored_layers
        self.store = open_cache()
        weakref.finalize(self, self.store.close)  # also at exit, which folds its log into it

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(self._context, [SYNTAX, *sorted(self.layers)])

    @cached_property
    def version(self) -> str:
        """Everything but the text that a stored graph depends on."""
        context, settings = self._context, self._context.settings
        paths = [model.folder for model in context.models]
        paths += plugin_paths(context, downloads=False).values()
        paths += (file for files in downloaded_files(context).values() for file in files)
        files = [
            (str(f), f.stat().st_size, f.stat().st_mtime_ns) for p in paths for f in files_of(p)
        ]
        plugins = sorted((p.name, p.dist and p.dist.version) for p in entry_points(group="rulekit"))
        words = [sorted(context.lexicons.get(name).terms()) for name in LEXICONS]
        facts = (
            _FORMAT,
            settings.lang,
            self._pipeline.parser_name,
            sorted(self.layers),
            files,
            plugins,
            code_of(self._pipeline.parts()),
            settings.disable_plugin,
            context.options,
            words,
        )
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def _key(self, review: Review) -> str:
        given = review.text.encode(errors="surrogatepass")
        if review.graph is not None:
            given = storage.dumps(review.graph.bare())
        return hashlib.sha256(
            self.version.encode() + bytes([review.graph is None]) + given
        ).hexdigest()

    def __call__(self, reviews: Iterable[Review], workers: int | None = 1) -> Iterator[Review]:
        """The reviews in order, each with its graph or an error."""
        waiting: deque[list[tuple[Review, bytes | None]]] = deque()

        def misses() -> Iterator[list[Review]]:
            for batch in batches(numbered(reviews)):
                waiting.append([(review, self.store.get(self._key(review))) for review in batch])
                yield [review for review, stored in waiting[-1] if stored is None]

        for made in map_batches(self._pipeline, _parse, misses(), workers):
            fresh = iter(made)
            ready = []
            with self.store.transact():
                for review, found in waiting.popleft():
                    stored = found or next(fresh)
                    if isinstance(stored, str):
                        ready.append(replace(review, error=stored))
                        continue
                    if found is None:
                        self.store.set(self._key(review), stored)
                    ready.append(replace(review, graph=storage.loads(stored), layers=self.layers))
            yield from ready
