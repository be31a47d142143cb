"""``extract`` and ``parse``: files in, a file out."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from rulekit.batch.pipeline import Pipeline
from rulekit.batch.pool import Pool, cores
from rulekit.batch.progress import Summary, progress
from rulekit.batch.tasks import lines_of, lines_with_parses
from rulekit.batch.workers import WORTH_WORKERS, map_batches
from rulekit.disk.paths import format_of
from rulekit.errors import RulekitError
from rulekit.files.batches import batches
from rulekit.files.formats import Writer
from rulekit.files.inputs import Inputs, Paths, read_options
from rulekit.files.outputs import STDOUT, check_not_empty, check_output, is_stream, writing
from rulekit.files.writers import write_lines
from rulekit.pipeline.languages import with_bundled_splitter
from rulekit.pipeline.loading import check_useful, make_context
from rulekit.plugin.parts import Context
from rulekit.records import Review


def extract(
    inputs: Paths,
    output: str | os.PathLike[str] | None = None,
    *,
    output_format: str | None = None,
    learn: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    **settings: Any,
) -> Summary:
    """Extract opinions from files into ``output``, or onto standard output.

    With ``learn``, terms are first learned from all the inputs.
    The other keywords are those of ``load`` and ``read_reviews``.
    """
    options = read_options(settings)
    if learn and settings.get("lang") == "auto":
        raise RulekitError("--learn reads one language. Give its code with --lang.")
    context = make_context(**settings)
    if not learn:  # that needs the rules, and so a parse, in any language
        context = with_bundled_splitter(context)
    files = Inputs(inputs, options, context.plugins)
    pool = None if learn or cluster else _head_start(context, files, workers)
    with pool or nullcontext():
        check_useful(pipeline := Pipeline(context))
        default = "table" if sys.stdout.isatty() else "jsonl"
        run = Run(pipeline, files, workers, cluster, learn, pool)
        return run.write(output, output_format, default, resume)


def _head_start(context: Context, inputs: Inputs, workers: int | None) -> Pool | None:
    """Workers that set up while this process does, if the files are clearly large enough."""
    size = sum(file.stat().st_size for file in inputs.files) if inputs.repeatable else 0
    others = (cores() if workers is None else workers) - 1 if size > 2 * WORTH_WORKERS else 0
    return Pool(others, Pipeline, context) if others > 0 else None


def parse(
    inputs: Paths,
    output: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    resume: bool = False,
    **settings: Any,
) -> Summary:
    """Parse files into CoNLL-U, with one ``# newdoc`` for each review."""
    options = read_options(settings)
    pipeline = Pipeline(make_context(**settings), goals=())
    files = Inputs(inputs, options, pipeline.context.plugins)
    return Run(pipeline, files, workers, cluster).write(output, "conllu", "conllu", resume)


class Run:
    """One pass of a pipeline over inputs."""

    def __init__(
        self,
        pipeline: Pipeline,
        inputs: Inputs,
        workers: int | None,
        cluster: str | None,
        learn: bool = False,
        pool: Pool | None = None,
    ) -> None:
        self._learn, self._pool = learn, pool
        self._pipeline, self._inputs = pipeline, inputs
        self._workers, self._cluster = workers, cluster
        self._summary = Summary()
        if pipeline.context.settings.preset != "rules":
            self._summary.readable = pipeline.context.plugins.models

    def write(
        self, output: str | os.PathLike[str] | None, stated: str | None, default: str, resume: bool
    ) -> Summary:
        """Write in the stated format, or that of the output's suffix, or else the default."""
        path = STDOUT if output is None else Path(output)
        if resume and (is_stream(path) or not self._inputs.repeatable):
            raise RulekitError("--resume needs files for both the input and the output (-o).")
        check_output(path, self._inputs.files, self._pipeline.context.settings)
        if is_stream(path):
            writer = self._writer(stated or default)
            with writing(path) as stream:
                groups = self._lines(writer, shown=not stream.isatty())
                first = next(groups, [])  # so that a bad input fails before a header is printed
                write_lines(writer, chain(first, chain.from_iterable(groups)), stream)
            return self._summary
        from rulekit.batch.identity import downloaded, identity
        from rulekit.batch.journal import journal_for

        writer = self._writer(stated or format_of(path))
        facts = identity(
            self._inputs, self._pipeline.context, output_format=stated, learn=self._learn
        )
        with journal_for(path, facts, resume) as journal:
            for line in journal.recover():
                self._summary.count(line)
            for lines in self._lines(writer):
                journal.state(downloaded(self._pipeline.context))
                journal.append(lines)
            check_not_empty(path, self._summary.rows)
            if self._summary.errors == self._summary.rows > 0 and path.exists():
                raise RulekitError(
                    f"every row failed, so {path} is left as it was. {self._summary}"
                )
            journal.finish(writer)
        return self._summary

    def _writer(self, name: str) -> Writer:
        if name == "table":
            from rulekit.files.terminal import TABLE

            return TABLE
        writers: dict[str, Writer] = self._pipeline.context.plugins.named("writers")
        suffix = "." + name.lower().lstrip(".")
        if suffix not in writers:
            known = ", ".join(sorted(writers))
            raise RulekitError(f"cannot write the format '{name}'. Use one of {known}.")
        return writers[suffix].for_fields(self._pipeline.fields)

    def _lines(self, writer: Writer, shown: bool = True) -> Iterator[list[bytes]]:
        """The records that are still to do, a batch at a time."""
        task = lines_with_parses if writer.needs_conllu else lines_of
        done = self._summary.rows
        repeated = 0

        def remaining(groups: Iterable[Sequence[Review]]) -> Iterator[Sequence[Review]]:
            # A half-done batch is done again whole, so that batches are those of an unbroken run.
            nonlocal repeated
            passed = 0
            for batch in groups:
                if passed <= done < passed + len(batch):
                    repeated = done - passed
                passed += len(batch)
                if passed > done:
                    yield batch

        source: AbstractContextManager[tuple[Pipeline, Iterable[Review]]]
        source = nullcontext((self._pipeline, self._inputs))
        if self._learn:
            from rulekit.learning.learn import learned_first

            source = learned_first(self._pipeline, self._inputs, self._workers, self._cluster)
        with source as (pipeline, reviews), progress(self._inputs, done, shown=shown) as bar:
            groups = remaining(batches(reviews))
            places = self._workers, self._cluster, self._pool
            for lines in map_batches(pipeline, task, groups, *places):
                lines, repeated = lines[repeated:], 0
                for line in lines:
                    self._summary.count(line)
                bar.update(len(lines))
                yield lines
