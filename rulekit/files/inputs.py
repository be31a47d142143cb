"""The inputs of a command: files, folders, globs and standard input."""

import codecs
import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rulekit.errors import RulekitError, unknown
from rulekit.files.columns import name_key
from rulekit.files.formats import Reader, ReadOptions
from rulekit.files.paths import files_in, format_of
from rulekit.files.text import STDIN, open_bytes
from rulekit.pipeline.batches import numbered
from rulekit.pipeline.plugins import Plugins
from rulekit.records import Review

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_HEADERS = ("text", "review", "review text", "review body", "body", "comment", "id")


def as_paths(paths: Paths) -> list[Path]:
    """One path stands for a list of one."""
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


class Inputs:
    """Checked when made. Iterating reads the files in turn, and numbers rows across them."""

    def __init__(self, paths: Paths, options: ReadOptions, plugins: Plugins) -> None:
        self.options = options
        self._readers: dict[str, Reader] = plugins.named("readers")
        try:
            codecs.lookup(options.encoding or "utf-8")
        except LookupError:
            raise RulekitError(
                f"unknown encoding '{options.encoding}'; try cp1251 or sjis."
            ) from None
        self.files = [file for path in as_paths(paths) for file in self._expand(path)]
        self._formats = [self._format(file) for file in self.files]

    def _expand(self, path: Path) -> list[Path]:
        if path == STDIN:
            return [path]
        matches = [] if path.exists() else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
        paths = list(map(Path, matches)) or [path]
        return list(dict.fromkeys(f for p in paths for f in files_in(p, self._readers, "input")))

    def _format(self, file: Path) -> str:
        suffix = format_of(file)
        if stated := self.options.input_format:
            suffix = "." + stated.lower().lstrip(".")
        elif file == STDIN:
            suffix = self._piped_format()
        if suffix not in self._readers:
            known = ", ".join(sorted(self._readers))
            raise RulekitError(
                f"{file}: cannot read the format '{suffix}'. Save it as one of {known}, or name "
                "its format with --input-format."
            )
        return suffix

    def _piped_format(self) -> str:
        with open_bytes(STDIN) as stream:
            start = stream.peek(4096).removeprefix(codecs.BOM_UTF8).lstrip()
        if start.startswith((b'{"', b"{\n", b"[{", b"[\n", b'["')):
            return ".jsonl" if start.startswith(b'{"') else ".json"
        if start.startswith((b"# newdoc", b"# sent_id", b"# text =")):
            return ".conllu"
        options = self.options
        cells = re.split(r"[,;\t]", start.partition(b"\n")[0].decode(errors="replace"))
        header = any(name_key(cell.strip('"\r')) in _HEADERS for cell in cells)
        return (
            ".csv" if header or options.text_column or options.id_column or options.keep else ".txt"
        )

    def __iter__(self) -> Iterator[Review]:
        return numbered(
            review
            for file, suffix in zip(self.files, self._formats, strict=True)
            for review in self._readers[suffix](file, self.options)
        )

    @property
    def repeatable(self) -> bool:
        """Whether they can be read a second time, which a pipe cannot."""
        return all(file.is_file() for file in self.files)


def read_options(settings: dict[str, Any]) -> ReadOptions:
    """Take the reading options out of a command's keywords."""
    given = {name: settings.pop(name, None) for name in ReadOptions.__dataclass_fields__}
    keep = given.pop("keep") or ()
    return ReadOptions(**given, keep=(keep,) if isinstance(keep, str) else tuple(keep))


def input_files(path: Path) -> list[Path]:
    """The files of reviews that a path stands for."""
    return Inputs(path, ReadOptions(), Plugins(tolerant=True)).files


def read_reviews(paths: Paths, **options: Any) -> Iterable[Review]:
    """Read reviews as the commands do. The options are the fields of ``ReadOptions``."""
    reading = read_options(options)
    for name in options:
        raise RulekitError(unknown("option", name, ReadOptions.__dataclass_fields__))
    return Inputs(paths, reading, Plugins(tolerant=True))
