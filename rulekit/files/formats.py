"""What a reader and a writer are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from rulekit.records import Result, Review


@dataclass(frozen=True)
class ReadOptions:
    """Which columns to take, and how to read a file whose name or bytes do not say.

    ``keep`` may be ``*`` for every column but the review's and the id's.
    """

    text_column: str | None = None
    id_column: str | None = None
    keep: Sequence[str] = ()
    encoding: str | None = None
    input_format: str | None = None


Reader = Callable[[Path, ReadOptions], "Iterator[Review]"]


@dataclass(frozen=True)
class Writer:
    """``write`` puts results into a stream. With ``needs_conllu`` each result has its parse."""

    write: Callable[[Iterable[Result], BinaryIO], None]
    needs_conllu: bool = False
