"""Keeping training, development and test data apart."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from rulekit.errors import RulekitError
from rulekit.messages import say

Item = TypeVar("Item")


def split_files(
    data: Sequence[Path], dev: Sequence[Path], expand: Callable[[Path], list[Path]]
) -> tuple[list[Path], list[Path]]:
    """Training and development files. In a folder, ``dev`` or ``test`` in a name counts."""
    train, development = [], [file for path in dev for file in expand(path)]
    for path in data:
        for file in expand(path):
            parts = set(re.split(r"[^a-z]+", file.name.lower())) if path.is_dir() else set()
            if "test" in parts or {"held", "out"} <= parts:
                say(f"Leaving out {file}: it is a test split.")
            elif parts & {"dev", "val", "valid"}:
                development.append(file)
            else:
                train.append(file)
    return train, development


def hold_out(
    train: list[Item], development: list[Item], text: Callable[[Item], str]
) -> tuple[list[Item], list[Item]]:
    """Set a tenth of the data aside, chosen by its text, unless there is development data."""
    if len(train) < (1 if development else 10):
        raise RulekitError(f"{len(train)} labelled texts are too few to train on; give 10 or more.")
    if development:
        return train, development
    ordered = sorted(train, key=lambda item: crc32(text(item).encode(errors="replace")))
    return ordered[len(train) // 10 :], ordered[: len(train) // 10]
