"""What a reader and a writer are."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulekit.graph import Field
    from rulekit.records import Review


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
    """``write(results, stream)`` puts results into a stream of bytes.

    With ``needs_conllu`` each result has its parse. With ``needs_fields``, ``write`` also gets the
    keyword ``fields``: every ``Field`` of the run, for a format whose header must name them first.
    """

    write: Callable[..., None]
    needs_conllu: bool = False
    needs_fields: bool = False

    def for_fields(self, fields: Sequence[Field]) -> Writer:
        if not self.needs_fields:
            return self
        return Writer(partial(self.write, fields=fields), self.needs_conllu)
