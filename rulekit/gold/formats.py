"""Choosing the reader for a file of labels."""

from collections.abc import Iterable
from pathlib import Path

from rulekit.disk.paths import files_in, format_of
from rulekit.errors import RulekitError
from rulekit.files.labels import Labelled
from rulekit.gold.corrected import read_records, read_table
from rulekit.gold.semeval import read_semeval
from rulekit.gold.triplets import read_acos, read_triplets
from rulekit.messages import warn

_READERS = {
    ".xml": read_semeval,
    ".gold": read_semeval,
    ".txt": read_triplets,
    ".tsv": read_acos,
    ".csv": read_table,
    ".xlsx": read_table,
    ".jsonl": read_records,
}


def gold_files(path: Path) -> list[Path]:
    """The file, or the files of labels in a folder."""
    return files_in(path, _READERS, "labelled")


def read_gold(paths: Iterable[Path | str], *, quiet: bool = False) -> list[Labelled]:
    """Read labelled files and folders. Labels that miss their text are counted and named."""
    reviews: list[Labelled] = []
    for file in (file for path in paths for file in gold_files(Path(path))):
        if format_of(file) not in _READERS:
            raise RulekitError(f"{file}: labels are read from {', '.join(_READERS)} files.")
        found = list(_READERS[format_of(file)](file))
        if not found:
            raise RulekitError(f"{file} holds no labelled text.")
        reviews += found
    problems = [f"{review.place}: {problem}" for review in reviews for problem in review.misaligned]
    if problems:
        count = f"{len(problems)} label(s) do not line up with their text and are left out"
        warn(f"{count}." if quiet else "\n  ".join([f"{count}:", *problems]))
    return reviews
