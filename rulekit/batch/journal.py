"""Output that survives a crash.

Records go to a journal in a folder beside the output. Only a finished run turns the journal into
the output, by one rename, so the output's name never holds half a result.
"""

import gzip
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from rulekit.errors import RulekitError
from rulekit.files.formats import Writer
from rulekit.files.outputs import writing
from rulekit.files.writers import JSON_LINES, write_lines
from rulekit.messages import say

_SYNC_SECONDS = 10


class Journal:
    """The records of a run so far. Get one from ``journal_for``."""

    def __init__(self, output: Path, folder: Path) -> None:
        self._output = output
        self.folder = folder
        self._records = folder / "records.part"
        self._synced = time.monotonic()
        self.stated = folder / "run.json"
        self._identity: dict[str, str] = {}

    def state(self, facts: Mapping[str, str]) -> None:
        """Note what the records depend on, for a later attempt to compare."""
        if not facts.items() <= self._identity.items():
            self._identity |= facts
            with writing(self.stated) as stream:
                stream.write(json.dumps(self._identity).encode())

    def recover(self) -> Iterator[bytes]:
        """Yield the whole records of an earlier attempt, and cut off whatever follows them."""
        with self._records.open("a+b") as stream:
            stream.seek(0)
            length = 0
            for line in stream:
                if not line.endswith(b"}\n") or b"\0" in line:
                    break
                length += len(line)
                yield line
            stream.truncate(length)

    def append(self, lines: Iterable[bytes]) -> None:
        with self._records.open("ab") as stream:
            stream.write(b"".join(lines))
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                _sync(stream)
                self._synced = time.monotonic()

    def is_empty(self) -> bool:
        return not any(file.stat().st_size for file in self.folder.glob("*.part"))

    def finish(self, writer: Writer) -> None:
        """Make the output."""
        whole, packed = self._records, self._output.suffix.lower() == ".gz"
        if packed or writer is not JSON_LINES:
            whole = self.folder / "output.part"
            with self._records.open("rb") as lines, whole.open("wb") as raw:
                wrapper: Any = (
                    gzip.GzipFile("", "wb", 6, raw, mtime=0) if packed else nullcontext(raw)
                )
                with wrapper as stream:
                    write_lines(writer, lines, stream)
        with whole.open("ab") as stream:
            _sync(stream)
        if self._output.exists():
            shutil.copymode(self._output, whole)
        whole.replace(self._output)


def _sync(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())


@contextmanager
def journal_for(output: Path, identity: Mapping[str, str], resume: bool) -> Iterator[Journal]:
    """Open the journal of an output. It is removed unless the run fails with work to keep."""
    output = output.resolve()
    folder = output.with_name(f".{output.name}.partial")
    folder.mkdir(mode=0o700, exist_ok=True)
    journal = Journal(output, folder)
    lock = FileLock(folder / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise RulekitError(f"another run is writing {output}. Wait for it, or stop it.") from None
    finished = False
    try:
        if resume and not journal.is_empty() and journal.stated.exists():
            before = json.loads(journal.stated.read_bytes())
            if changed := [name for name in identity if before.get(name) != identity[name]]:
                raise RulekitError(
                    f"cannot resume: {' and '.join(changed)} changed since the run began. Put it "
                    "back as it was, or leave out --resume to start again."
                )
        else:
            if resume or not journal.is_empty():
                say("Nothing to resume; starting." if resume else "Replacing an unfinished run.")
            for file in folder.glob("*.part"):
                file.unlink()
        journal.state(identity)
        yield journal
        finished = True
    finally:
        lock.release()
        if finished or journal.is_empty():
            shutil.rmtree(folder)
        else:
            say(f"The work so far is kept in {folder}. Run again with --resume to go on.")
