"""Finding the files that a user named."""

from collections.abc import Collection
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
