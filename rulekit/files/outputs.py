"""The guard through which every command writes, so that none destroys a user's file."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from rulekit.disk.paths import format_of
from rulekit.errors import RulekitError
from rulekit.settings import Settings

STDOUT = Path("-")
_MOST_LINKS = 40


def check_output(output: Path, inputs: Iterable[Path], settings: Settings | None = None) -> None:
    """Refuse, before any work, an output that cannot be written or that the command reads.

    ``inputs`` are files, and ``-`` is standard input, or as the output standard output.
    The ``settings`` add the rules, lexicons and models that they name.
    """
    if output != STDOUT and output.is_dir():
        raise RulekitError(
            f"{output} is a folder. Give a file name, such as {output / 'out.jsonl'}."
        )
    if not is_stream(output):
        if not output.resolve().parent.is_dir():
            raise RulekitError(f"the folder {output.parent} does not exist. Make it first.")
        if output.exists() and not os.access(output, os.W_OK):
            raise RulekitError(f"{output} is write-protected. Write the output somewhere else.")
    if (written := _identity(output, sys.stdout)) is None:
        return
    for file, role in (*((file, "an input") for file in inputs), *_read_for(settings)):
        if _identity(file, sys.stdin) == written:
            name = "standard output" if output == STDOUT else output
            raise RulekitError(f"{name} is also {role}. Write the output somewhere else.")


def check_not_empty(output: Path | None, rows: int) -> None:
    """Refuse to put the result of no rows in the place of an earlier one."""
    if not rows and output and not is_stream(output) and output.exists() and output.stat().st_size:
        raise RulekitError(f"the input has no rows, so {output} is left as it was.")


def _read_for(settings: Settings | None) -> Iterator[tuple[Path, str]]:
    from rulekit.lexicon.tsv import SUFFIXES as LEXICONS
    from rulekit.rules.files import SUFFIXES as RULES

    suffixes = {"lexicon": LEXICONS, "rules": RULES, "only_rules": RULES}
    for name, path in settings.paths() if settings else ():
        within = (
            f for f in path.rglob("*") if name not in suffixes or format_of(f) in suffixes[name]
        )
        for file in within if path.is_dir() else [path]:
            yield file, f"an input, through --{name.replace('_', '-')}"


def _identity(path: Path, standard: IO[Any] | None) -> tuple[int, int] | None:
    """What all the names of one regular file share."""
    with suppress(OSError, ValueError):
        status = os.fstat(standard.fileno()) if path == STDOUT and standard else path.stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _descriptor(path: Path) -> int | None:
    """The open descriptor that a path such as ``/dev/stdout`` stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def is_stream(output: Path) -> bool:
    """Whether it is a pipe, a device or what the shell opened. Those are never replaced."""
    special = output.exists() and not output.is_file() and not output.is_dir()
    return output == STDOUT or special or _descriptor(output) is not None


@contextmanager
def writing(output: Path) -> Iterator[BinaryIO]:
    """Yield a stream to write. A file changes only once it is whole; a stream goes on."""
    if output == STDOUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif is_stream(output):
        # Opening the path again would empty a file that the shell had opened with >>.
        number = _descriptor(output)
        with output.open("wb") if number is None else os.fdopen(os.dup(number), "wb") as stream:
            yield stream
    else:
        with replacing(output) as partial, partial.open("wb") as stream:
            yield stream


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the file's place only once it is whole."""
    file = file.resolve()
    partial = file.with_name(f".{file.name[:50]}.{os.urandom(4).hex()}.new")
    try:
        yield partial
        if file.exists():
            shutil.copymode(file, partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
