"""Opening the files that users save: compressed or not, in any usual encoding."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TextIO, cast

from rulekit.errors import RulekitError

STDIN = Path("-")


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# One reading serves UTF-8, Windows-1252, and a file that mixes them.
codecs.register_error("rulekit", _as_windows_1252)


@contextmanager
def open_bytes(file: Path) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for ``-``. A ``.gz`` file is unpacked as it is read."""
    opener: Any = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with nullcontext(sys.stdin.buffer) if file == STDIN else opener(file, "rb") as stream:
            yield cast("io.BufferedReader", stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise RulekitError(f"{file} is damaged or cut off: {error}") from error


@contextmanager
def open_text(file: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """Open text with its line ends as they are."""
    with open_bytes(file) as stream:
        start = stream.peek(64)[:64]
        wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if start.count(0) > 1 and not (wide or encoding):
            raise RulekitError(
                f"{file} is not text, or is UTF-16 with no byte-order mark. Check its suffix, "
                "save it as UTF-8, or give --encoding."
            )
        name = encoding or ("utf-16" if wide else "utf-8-sig")
        try:
            text = io.TextIOWrapper(stream, name, "strict" if encoding else "rulekit", newline="")
            yield text
            text.detach()
        except UnicodeError as error:
            raise RulekitError(f"{file} is not in the encoding {name}: {error}") from error


def read_text(file: Path) -> str:
    """A whole file, with ``\\n`` for every line end."""
    with open_text(file) as stream:
        return stream.read().replace("\r\n", "\n").replace("\r", "\n")
