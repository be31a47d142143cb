"""Telling the user how a run is going, and how it went."""

from __future__ import annotations

import json
import logging
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, TypeVar

from rulekit.messages import logger, silenced

_SHOWN_ERRORS = 3
Item = TypeVar("Item")


@dataclass
class Summary:
    """The counts of a run.

    ``languages`` counts the rows that were passed over for their language, and ``read_in`` those
    that name the language they were read in. ``readable`` tells whether a language has a model.
    """

    rows: int = 0
    opinions: int = 0
    errors: int = 0
    languages: Counter[str] = field(default_factory=Counter)
    first_errors: list[str] = field(default_factory=list)
    read_in: Counter[str] = field(default_factory=Counter)
    readable: Callable[[str], object] | None = field(default=None, repr=False, compare=False)

    def count(self, line: bytes) -> None:
        """Take in one record."""
        record = json.loads(line)
        self.rows += 1
        self.opinions += len(record["opinions"])
        if "language" in record:
            self.languages[record["language"]] += 1
        if "read_in" in record:
            self.read_in[record["read_in"]] += 1
        if "error" in record:
            self.errors += 1
            if self.errors <= _SHOWN_ERRORS:
                self.first_errors.append(f"id {record['id']}: {record['error']}")

    def __str__(self) -> str:
        counts = {"row": self.rows, "opinion": self.opinions, "error": self.errors}
        text = ", ".join(f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items())
        if len(self.read_in) > 1:
            text += f", in {len(self.read_in)} languages ({_commonest(self.read_in)})"
        if self.languages:
            why = "in a language that no model knows" if self.read_in else "not in English"
            text += f", {self.languages.total():,} {why} ({_commonest(self.languages)})"
            if self.readable and any(map(self.readable, self.languages)):
                text += ". Add --lang auto to read other languages too"
        return "\n  ".join([f"{text}.", *self.first_errors])


def _commonest(languages: Counter[str]) -> str:
    named = ", ".join(f"{code} {count:,}" for code, count in languages.most_common(8))
    return named + ", and more" * (len(languages) > 8)


@contextmanager
def progress(
    inputs: Iterable[object], done: int = 0, title: str = "", shown: bool = True
) -> Iterator[Any]:
    """A bar with the rate and the time left; in a log file, a line every half minute.

    The rows are counted on the side, so that the work starts at once.
    """
    from tqdm import tqdm

    terminal = sys.stderr.isatty()
    pause = 0.5 if terminal else 30
    hidden = not shown or not logger.isEnabledFor(logging.INFO)
    over = threading.Event()

    def count() -> None:
        if not over.wait(pause):
            with silenced(), suppress(Exception):  # the run itself reports a bad file
                bar.total = sum(1 for _ in takewhile(lambda _: not over.is_set(), inputs))

    options: dict[str, Any] = {
        "delay": pause,
        "mininterval": pause,
        "maxinterval": 60,
        "smoothing": 0.05,
    }
    with tqdm(
        desc=title, unit=" rows", initial=done, leave=False, disable=hidden, **options
    ) as bar:
        if getattr(inputs, "repeatable", isinstance(inputs, list)) and not hidden:
            threading.Thread(target=count, daemon=True).start()
        try:
            yield bar
        finally:
            over.set()


def tracked(items: Iterable[Item], inputs: Iterable[object], title: str) -> Iterator[Item]:
    """Pass on one item for each row of the inputs, and show the progress."""
    with progress(inputs, title=title) as bar:
        for item in items:
            bar.update()
            yield item
