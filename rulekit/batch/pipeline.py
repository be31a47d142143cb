"""The pipeline that users hold: reviews of any form in, results out, on one core or many."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

from rulekit.batch.progress import tracked
from rulekit.batch.tasks import results_of
from rulekit.batch.workers import map_batches
from rulekit.encoding import hurried
from rulekit.files.batches import batches, numbered
from rulekit.graph import Graph
from rulekit.pipeline.languages import with_bundled_splitter
from rulekit.pipeline.loading import check_useful, make_context
from rulekit.pipeline.runner import Runner
from rulekit.records import Result, Review

if TYPE_CHECKING:
    import pandas as pd

Output = TypeVar("Output")


class Pipeline(Runner):
    """A parser and the stages that the output draws on. Make one with ``rulekit.load``.

    Threads may share it, and each gets the results that it would get alone.
    """

    _called = False

    def __call__(self, review: str | Review | Graph | Any) -> Result:
        """Process one text, ``Review``, ``Graph``, or document that a plugin converts."""
        # More threads take a while to set up, which only repeated calls win back.
        token, self._called = hurried.set(self._called), True
        try:
            return next(self.pipe([review]))
        finally:
            hurried.reset(token)

    def pipe(
        self,
        reviews: Iterable[str | Review | Graph | Any],
        *,
        batch_size: int = 64,
        workers: int | None = 1,
    ) -> Iterator[Result]:
        """Process a stream lazily, in order. Results from other ``workers`` have no graph."""
        if isinstance(reviews, str):
            raise TypeError("pipe() takes many texts; for one, call the pipeline itself")
        groups = batches(numbered(map(self._as_review, reviews)), batch_size)
        if workers == 1:
            return (result for batch in groups for result in self.process(batch))
        return (r for results in map_batches(self, results_of, groups, workers) for r in results)

    def map(
        self,
        task: Callable[[Pipeline, Sequence[Review]], list[Output]],
        reviews: Iterable[Review],
        workers: int | None = None,
    ) -> Iterator[Output]:
        """Run ``task(pipeline, batch)`` on all cores, in order and with a progress bar.

        A task sees the graphs, and gives one item for each review. It must be importable.
        """
        done = map_batches(self, task, batches(numbered(reviews)), workers)
        return tracked((item for items in done for item in items), reviews, "reading")

    def frame(self, frame: pd.DataFrame, **options: Any) -> pd.DataFrame:
        """Take a pandas frame of reviews and give one with a row for each opinion.

        The options are ``text_column``, ``id_column``, ``keep`` and ``workers``.
        """
        from rulekit.files.frames import frame_reviews, opinion_frame

        workers = options.pop("workers", 1)
        return opinion_frame(
            self.pipe(frame_reviews(frame, **options), workers=workers), self.fields
        )

    def _as_review(self, item: object) -> Review:
        if isinstance(item, Review):
            return item
        if isinstance(item, str):
            return Review(item)
        if item is None or (isinstance(item, Real) and item != item):  # pandas' empty cell is NaN
            return Review("")
        if isinstance(item, Graph):
            return Review(item.text, graph=item)
        for convert in self.context.plugins.gather("converters"):
            if (graph := convert(item)) is not None:
                return Review(graph.text, graph=graph)
        raise TypeError(
            f"a review is a str, Review, Graph or parsed document, not {type(item).__name__}"
        )


def load(*, plugins: Iterable[object] = (), **settings: Any) -> Pipeline:
    """Make a pipeline.

    The keywords are the fields of ``Settings``, which are named as ``extract``'s options:
    ``load(preset="rules", lexicon="words.tsv")``. ``plugins`` are used beside the installed ones.
    """
    pipeline = Pipeline(with_bundled_splitter(make_context(plugins=plugins, **settings)))
    check_useful(pipeline)
    return pipeline
