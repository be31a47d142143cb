"""``rulekit learn``, and the first pass of ``extract --learn``."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from rulekit.batch.pipeline import Pipeline, load
from rulekit.batch.progress import progress
from rulekit.batch.workers import map_batches
from rulekit.errors import RulekitError
from rulekit.files.batches import batches
from rulekit.files.inputs import Inputs, Paths, read_options
from rulekit.files.outputs import check_not_empty
from rulekit.learning.counts import Counts
from rulekit.learning.lexicons import learned_rows
from rulekit.learning.ratings import RATING, rated
from rulekit.learning.tables import Row, Tables
from rulekit.messages import say
from rulekit.plugin.parts import Context
from rulekit.records import Review


def _count(keep: bool, pipeline: Pipeline, batch: Sequence[Review]) -> tuple[int, Counts, bytes]:
    """Count a batch. With ``keep``, also give it back parsed and scored, for a second pass."""
    counts, parsed, layers = Counts(), [], pipeline.context.scored_layers
    for review, result in zip(batch, pipeline.process(batch), strict=True):
        fields = dict(review.fields)
        rating = fields.pop(RATING)
        if result.graph is not None:
            counts.add(pipeline, result.graph, rating)
            review = replace(review, graph=result.graph.bare(layers), layers=layers)
        parsed.append(replace(review, fields=fields))
    return len(batch), counts, pickle.dumps(parsed) if keep else b""


def _first_pass(
    pipeline: Pipeline,
    inputs: Iterable[Review],
    workers: int | None,
    cluster: str | None,
    spool: Callable[[bytes], object] | None = None,
    stars_column: str | None = None,
) -> Counts:
    if not any(stage.name == "rules" for stage in pipeline.stages):
        raise RulekitError("learning needs rules, and this run has none. Choose another --preset.")
    total, rows = Counts(), 0
    task = partial(_count, spool is not None)
    groups = batches(rated(inputs, pipeline.context.plugins, stars_column))
    with progress(inputs, title="learning") as bar:
        for size, counts, parsed in map_batches(pipeline, task, groups, workers, cluster):
            total.update(counts)
            bar.update(size)
            rows += size
            if spool:
                spool(parsed)
    if rows > total.reviews:
        say(
            f"{rows - total.reviews:,} row(s) had an error or another language, and taught nothing."
        )
    return total


def _tell(tables: dict[str, list[Row]]) -> None:
    found = [f"{len(rows):,} term(s) for {name}.tsv" for name, rows in tables.items() if rows]
    say(f"Learned {' and '.join(found)}." if found else "Nothing was learned: no new term recurs.")


def learn(
    inputs: Paths,
    output: str | os.PathLike[str],
    *,
    min_support: int | None = None,
    stars_column: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    **settings: Any,
) -> dict[str, list[Row]]:
    """Propagate across a corpus, write lexicons into the folder ``output``, and return their rows.

    The column with the stars is found by itself, unless ``stars_column`` names it. The other
    keywords are those of ``load`` and ``read_reviews``.
    """
    options = read_options(settings)
    folder = Path(output)
    if folder.is_file():
        raise RulekitError(f"{folder} is a file. Give a folder for the lexicons.")
    pipeline = load(**settings)
    files = Inputs(inputs, replace(options, keep=("*",)), pipeline.context.plugins)
    tables = Tables(folder)  # a fault is reported before the work, and edits made during it count
    tables.check(("aspects", "opinions"), files.files, pipeline.context.settings)
    counts = _first_pass(pipeline, files, workers, cluster, stars_column=stars_column)
    tables = Tables(folder)
    rows = learned_rows(counts, pipeline.context.lexicons, min_support, tables.rejected())
    tables.check(rows, files.files, pipeline.context.settings)
    for name in rows:
        check_not_empty(folder / f"{name}.tsv", counts.reviews)
    tables.write(rows)
    _tell(rows)
    return rows


@contextmanager
def learned_first(
    pipeline: Pipeline, inputs: Iterable[Review], workers: int | None, cluster: str | None
) -> Iterator[tuple[Pipeline, Iterator[Review]]]:
    """Learn from the inputs. Yield a pipeline with the new terms, and the reviews, now parsed."""
    # The spool has no name, so no other process can write to it and no kill can leave it behind.
    with TemporaryFile() as spool, TemporaryDirectory() as folder:
        counts = _first_pass(pipeline, inputs, workers, cluster, spool.write)
        context = pipeline.context
        rows = learned_rows(counts, context.lexicons)
        _tell(rows)
        Tables(Path(folder)).write({n: [r | {"example": ""} for r in rs] for n, rs in rows.items()})
        settings = replace(context.settings, lexicon=(*context.settings.lexicon, Path(folder)))

        def reviews() -> Iterator[Review]:
            spool.seek(0)
            while spool.peek(1):
                yield from pickle.load(spool)

        yield Pipeline(Context(settings, context.plugins), pipeline.goals), reviews()
