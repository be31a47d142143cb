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

    ``text_column`` is one name or several. ``keep`` may be ``*`` for every column but the
    review's and the id's.
    """

    text_column: str | Sequence[str] | None = None
    id_column: str | None = None
    keep: Sequence[str] = ()
    encoding: str | None = None
    input_format: str | None = None

    @property
    def text_columns(self) -> tuple[str, ...]:
        """``text_column`` as a tuple, which is empty if none is named."""
        named = self.text_column or ()
        return (named,) if isinstance(named, str) else tuple(named)


Reader = Callable[[Path, ReadOptions], "Iterator[Review]"]


@dataclass(frozen=True)
class Writer:
    """``write`` puts results into a stream. With ``needs_conllu`` each result has its parse."""

    write: Callable[[Iterable[Result], BinaryIO], None]
    needs_conllu: bool = False
