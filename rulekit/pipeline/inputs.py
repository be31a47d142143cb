"""Reading reviews outside a run, with the readers of the installed plugins."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rulekit.errors import RulekitError, unknown
from rulekit.files.formats import ReadOptions
from rulekit.files.inputs import Inputs, Paths, read_options
from rulekit.pipeline.plugins import Plugins
from rulekit.records import Review


def input_files(path: Path) -> list[Path]:
    """The files of reviews that a path stands for."""
    return Inputs(path, ReadOptions(), Plugins(tolerant=True)).files


def read_reviews(paths: Paths, **options: Any) -> Iterable[Review]:
    """Read reviews as the commands do. The options are the fields of ``ReadOptions``."""
    reading = read_options(options)
    for name in options:
        raise RulekitError(unknown("option", name, ReadOptions.__dataclass_fields__))
    return Inputs(paths, reading, Plugins(tolerant=True))
