"""Finding the files that a user named."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from rulekit.errors import RulekitError


def files_in(path: Path, suffixes: Collection[str], kind: str) -> list[Path]:
    """The file itself, or a folder's files with one of the suffixes, in order of name."""
    if not path.exists():
        raise RulekitError(f"{path}: no such {kind} file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and format_of(file) in suffixes
        and file.name.partition(".")[0].upper() not in ("README", "LICENSE", "LICENCE")
        # Hidden files, and the lock files that office programs leave beside an open one.
        and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
    )
    if not files:
        raise RulekitError(f"{path} holds no {kind} file ({', '.join(sorted(suffixes))}).")
    return files


def format_of(file: Path) -> str:
    """The suffix that tells a file's format: ``.csv`` for ``a.CSV`` and for ``a.csv.gz``."""
    return Path(file.name.lower().removesuffix(".gz")).suffix


def check_output(output: Path, inputs: Collection[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    if output.is_dir():
        raise RulekitError(
            f"{output} is a folder. Give a file name, such as {output / 'out.jsonl'}."
        )
    if not output.resolve().parent.is_dir():
        raise RulekitError(f"the folder {output.parent} does not exist. Make it first.")
    if output.exists() and any(file.exists() and output.samefile(file) for file in inputs):
        raise RulekitError(f"{output} is also an input. Write the output somewhere else.")


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the file's place only once it is whole."""
    file = file.resolve()
    partial = file.with_name(f".{file.name}.new")
    try:
        yield partial
        if file.exists():
            shutil.copymode(file, partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
