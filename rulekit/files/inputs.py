"""The inputs of a command: files, folders, globs and standard input."""

import glob
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rulekit.disk.columns import listed, name_key
from rulekit.disk.paths import files_in, format_of
from rulekit.disk.text import STDIN, check_encoding, open_bytes
from rulekit.errors import RulekitError
from rulekit.files.batches import numbered
from rulekit.files.formats import Reader, ReadOptions
from rulekit.messages import say, silenced
from rulekit.plugin.registry import Registry
from rulekit.records import Review

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_ONE_HEADER = (".csv", ".tsv", ".xlsx", ".txt", ".xml", ".conllu")
"""The formats whose first row has all the fields that any row has."""


def as_paths(paths: Paths) -> list[Path]:
    """One path stands for a list of one."""
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


class Inputs:
    """Checked when made. Iterating reads the files in turn, and numbers rows across them."""

    def __init__(self, paths: Paths, options: ReadOptions, plugins: Registry) -> None:
        self.options = options
        self._readers: dict[str, Reader] = plugins.named("readers")
        check_encoding(options.encoding or "utf-8")
        self.files = [file for path in as_paths(paths) for file in self._expand(path)]
        self._formats = [self._format(file) for file in self.files]

    def _expand(self, path: Path) -> list[Path]:
        if path == STDIN or (path.exists() and not path.is_dir()):
            return [path]
        from rulekit.files.recognising import is_own_output

        matches = [] if path.exists() else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
        paths = list(map(Path, matches)) or [path]
        found = list(dict.fromkeys(f for p in paths for f in files_in(p, self._readers, "input")))
        # Parses are input where nothing else is, and a second copy of the reviews elsewhere.
        parses = any(format_of(file) != ".conllu" for file in found)
        own = [file for file in found if is_own_output(file, parses=parses)]
        files = [file for file in found if file not in own]
        if not files and parses and any(format_of(file) == ".conllu" for file in own):
            files = [file for file in own if not is_own_output(file, parses=False)]
        if not files:
            raise RulekitError(f"{path} holds only rulekit's own results. Name the reviews' file.")
        if passed := [file.name for file in own if file not in files]:
            say(f"Passed over as rulekit's own results: {listed(passed)}.")
        return [file for file in files if file.stat().st_size] or files

    def _format(self, file: Path) -> str:
        suffix = format_of(file)
        if stated := self.options.input_format:
            suffix = "." + stated.lower().lstrip(".")
        elif file == STDIN or (suffix == ".txt" and file.is_file()):
            from rulekit.files.recognising import format_within

            suffix = format_within(file, self.options)
        if suffix not in self._readers:
            known = ", ".join(sorted(self._readers))
            raise RulekitError(
                f"{file}: cannot read the format '{suffix}'. Save it as one of {known}, or name "
                "its format with --input-format."
            )
        return suffix

    def _read(self, file: Path, suffix: str) -> Iterator[Review]:
        from rulekit.files.readers import READERS

        reader = self._readers[suffix]
        if reader is READERS.get(suffix) or not (file == STDIN or file.suffix.lower() == ".gz"):
            yield from reader(file, self.options)
            return
        # A plugin's reader is given a plain file.
        with TemporaryDirectory() as folder:
            plain = Path(folder, f"input{suffix}" if file == STDIN else file.stem)
            with open_bytes(file) as packed, plain.open("wb") as stream:
                shutil.copyfileobj(packed, stream)
            yield from reader(plain, self.options)

    def __iter__(self) -> Iterator[Review]:
        sources = zip(self.files, self._formats, strict=True)
        reviews: Iterable[Review] = chain.from_iterable(self._read(*source) for source in sources)
        if "*" in self.options.keep:
            reviews = self._with_all_fields(reviews)
        return numbered(reviews)

    def _with_all_fields(self, reviews: Iterable[Review]) -> Iterator[Review]:
        """A table of results has one header, so each row gets every field, in one spelling."""
        if len(self.files) == 1 and self._formats[0] in _ONE_HEADER:
            yield from reviews
            return
        if self.repeatable:
            names = self._field_names
        else:
            reviews = list(reviews)  # a pipe cannot be read twice
            names = _spellings(tuple(review.fields) for review in reviews)
        empty = dict.fromkeys(names.values())
        for review in reviews:
            fields = {names.get(name, name): cell for name, cell in review.fields.items()}
            yield replace(review, fields=empty | fields)

    @cached_property
    def _field_names(self) -> dict[str, str]:
        with silenced():
            return _spellings(
                tuple(review.fields)
                for file, suffix in zip(self.files, self._formats, strict=True)
                for review in islice(self._read(file, suffix), 1 if suffix in _ONE_HEADER else None)
            )

    @property
    def repeatable(self) -> bool:
        """Whether they can be read a second time, which a pipe cannot."""
        return all(file != STDIN and file.is_file() for file in self.files)


def _spellings(headers: Iterable[tuple[str, ...]]) -> dict[str, str]:
    """Each name with its first spelling. Names that stand side by side are different columns."""
    distinct = list(dict.fromkeys(headers))
    first: dict[str, str] = {}
    names: dict[str, str] = {}
    for name in chain.from_iterable(distinct):
        names[name] = first.setdefault(name_key(name).replace(" ", ""), name)
    for header in distinct:
        if len({names[name] for name in header}) < len(header):
            names |= {name: name for name in header}
    return names


def read_options(settings: dict[str, Any]) -> ReadOptions:
    """Take the reading options out of a command's keywords."""
    given = {name: settings.pop(name, None) for name in ReadOptions.__dataclass_fields__}
    keep = given.pop("keep") or ()
    texts = ReadOptions(given.pop("text_column")).text_columns
    return ReadOptions(
        texts if len(texts) > 1 else next(iter(texts), None),
        keep=(keep,) if isinstance(keep, str) else tuple(keep),
        **given,
    )
