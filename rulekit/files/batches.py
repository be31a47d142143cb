"""A stream of reviews, numbered and cut into batches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rulekit.records import Review

_CHARACTERS = 16_000


def numbered(reviews: Iterable[Review]) -> Iterator[Review]:
    """Give each review that has no id its row's number, from 1."""
    for number, review in enumerate(reviews, 1):
        yield review if review.id else replace(review, id=str(number))


def batches(reviews: Iterable[Review], size: int = 64) -> Iterator[list[Review]]:
    """At most ``size`` reviews each, and fewer if they are long."""
    batch: list[Review] = []
    characters = 0
    for review in reviews:
        batch.append(review)
        characters += len(review.text)
        if len(batch) >= size or characters >= _CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
