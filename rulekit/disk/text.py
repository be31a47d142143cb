"""Opening the files that users save: compressed or not, in any usual encoding."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from rulekit.errors import RulekitError
from rulekit.messages import say

STDIN = Path("-")
HEAD = 2**16
"""How many bytes of a stream can be looked at before it is read."""
_ENCODINGS = """cp1252 mac-roman cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 cp932 gb18030
big5hkscs cp949 utf-8 utf-16 utf-16-le utf-16-be utf-32""".split()


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# One reading serves UTF-8, Windows-1252, and a file that mixes them.
codecs.register_error("rulekit", _as_windows_1252)


class _Patient(io.RawIOBase):
    """A pipe whose first bytes can be looked at whole, in however many pieces they arrive."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return int(cast("io.BufferedReader", self._stream).readinto(buffer))


@lru_cache(1)
def _standard_input(stream: BinaryIO) -> io.BufferedReader:
    return io.BufferedReader(_Patient(stream), HEAD)


@contextmanager
def open_bytes(file: Path) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for ``-``. Gzip is unpacked as it is read."""
    opened: AbstractContextManager[Any]
    if file == STDIN:
        piped = _standard_input(sys.stdin.buffer)
        opened = nullcontext(piped)
        if piped.peek().startswith(b"\x1f\x8b"):
            raise RulekitError("standard input is gzipped. Pipe it through zcat, or name the file.")
    elif file.suffix.lower() == ".gz":
        opened = io.BufferedReader(cast("Any", gzip.open(file)), HEAD)  # noqa: SIM115
    else:
        opened = file.open("rb", HEAD)
    try:
        with opened as stream:
            yield cast("io.BufferedReader", stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise RulekitError(f"{file} is damaged or cut off: {error}") from error


def check_encoding(name: str) -> str:
    """The codec for an encoding that a user or a file names."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        raise RulekitError(f"unknown text encoding '{name}'; try cp1251 or sjis.") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def _is_mostly_utf8(lines: list[bytes]) -> bool:
    """Whether most lines are sound, or stray bytes stand singly among as many sound letters."""
    seen = [line.decode(errors="replace") for line in lines]
    runs = re.findall(r"[^\0-\x7f]+", " ".join(seen))
    stray = [run for run in runs if "\ufffd" in run]
    singly = all(len(run) == 1 for run in stray) and 2 * len(stray) <= len(runs)
    return singly or 2 * sum("\ufffd" in line for line in seen) < len(lines)


def _telling_bytes(stream: io.BufferedReader, whole: bool) -> bytes:
    """The first piece that is not UTF-8, which may come late in a file that is mostly ASCII."""
    head = stream.peek(HEAD)[:HEAD]
    if b"\0" in head[:64] or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return head
    decoder, piece = codecs.getincrementaldecoder("utf-8")(), head
    try:
        while whole and (piece := stream.read(HEAD) + stream.readline(HEAD)):
            # Once a piece is UTF-8 beyond ASCII, so is the file.
            if not decoder.decode(piece).isascii():
                return b""
        decoder.decode(piece)
    except UnicodeDecodeError:
        lines = [line for line in piece.splitlines() if not line.isascii()]
        return b"" if _is_mostly_utf8(lines) else b"\n".join(lines)
    finally:
        if whole:
            stream.seek(0)
    return b""


def encoding_of(stream: io.BufferedReader, file: Path) -> str:
    """The encoding of an open file, which is left unread."""
    if not (telling := _telling_bytes(stream, file != STDIN and file.is_file())):
        return "utf-8-sig"
    import chardet

    name = chardet.detect(telling, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if name is None or (b"\0\0" in telling[:64] and not name.startswith(("utf-16", "utf-32"))):
        raise RulekitError(f"{file} is not text. Check its suffix, or give --encoding.")
    return "utf-8-sig" if name in ("cp1252", "utf-8") else name


@contextmanager
def open_text(file: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """Open text with its line ends as they are."""
    with open_bytes(file) as stream:
        name = check_encoding(encoding) if encoding else encoding_of(stream, file)
        if not encoding and not name.startswith("utf"):
            say(f"{file} is read as {name}. If its letters look wrong, give --encoding.")
        errors = "rulekit" if name == "utf-8-sig" and not encoding else "strict"
        text = io.TextIOWrapper(stream, name, errors, newline="")
        try:
            yield text
        except UnicodeError as error:
            raise RulekitError(
                f"{file} is not in the encoding {name} ({error}). Give --encoding."
            ) from error
        finally:
            with suppress(ValueError):
                text.detach()


def open_xml(file: Path) -> AbstractContextManager[TextIO]:
    """Open XML as text, since its parser knows few of the encodings that a file may declare."""
    declared = None
    if file == STDIN or file.is_file():
        with open_bytes(file) as stream:
            declared = re.match(rb"<\?xml[^>]*encoding=[\"']([\w.-]+)", stream.peek(200))
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    name = declared[1].decode() if declared else "utf"
    return open_text(file, None if name.lower().startswith("utf") else name)


def read_text(file: Path) -> str:
    """A whole file, with ``\\n`` for every line end."""
    with open_text(file) as stream:
        return stream.read().replace("\r\n", "\n").replace("\r", "\n")
