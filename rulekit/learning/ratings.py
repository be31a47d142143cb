"""Each review's stars, as they are written, for the vote on new words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from rulekit.disk.columns import cell_text, find_column
from rulekit.files.inputs import Inputs
from rulekit.files.stars import choose_stars
from rulekit.messages import silenced
from rulekit.plugin.registry import Registry
from rulekit.records import Review

RATING = "\0rating"
"""The field that takes a review's rating to a worker. No column has such a name."""
_SAMPLE = 5000


def rated(reviews: Iterable[Review], plugins: Registry, column: str | None) -> Iterator[Review]:
    """The reviews with the field ``RATING``, which is empty where there is none."""
    pairs = _with_all_columns(reviews, plugins)
    sample = list(islice(pairs, _SAMPLE))
    names = list(dict.fromkeys(name for _, cells in sample for name in cells))
    if column and sample:
        column = find_column(column, names, "the reviews", "--stars-column")
    columns = {name: [cells.get(name) for _, cells in sample] for name in names}
    chosen = choose_stars(columns, column) if sample else None
    for review, cells in chain(sample, pairs):
        rating = cell_text(cells.get(chosen[0])) if chosen else ""
        yield replace(review, fields=review.fields | {RATING: rating})


def _with_all_columns(
    reviews: Iterable[Review], plugins: Registry
) -> Iterator[tuple[Review, dict[str, object]]]:
    """Files are read a second time, alongside, if their reviews lack some columns."""
    if not isinstance(reviews, Inputs) or not reviews.repeatable or "*" in reviews.options.keep:
        yield from ((review, review.fields) for review in reviews)
        return
    options = replace(reviews.options, keep=(*reviews.options.keep, "*"))
    with silenced():
        whole = iter(Inputs(reviews.files, options, plugins))
    for review in reviews:
        with silenced():
            cells = next(whole, review).fields
        yield review, cells
