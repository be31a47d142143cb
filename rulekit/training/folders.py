"""The folder that a training run writes."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rulekit.errors import RulekitError
from rulekit.models import MANIFEST

_WORK = ".training"


class Workplace(NamedTuple):
    """Where a run keeps its checkpoint, and where it puts the new model together."""

    checkpoint: Path
    staging: Path


@contextmanager
def training_into(folder: Path) -> Iterator[Workplace]:
    """An earlier model in the folder stays whole until the new one is complete."""
    others = [path for path in folder.glob("*") if path.name != _WORK]
    if folder.is_file() or (others and not (folder / MANIFEST).exists()):
        raise RulekitError(f"{folder} holds something that is not a model. Give a new folder.")
    work = Workplace(folder / _WORK / "checkpoint.safetensors", folder / _WORK / "model")
    shutil.rmtree(work.staging, ignore_errors=True)
    work.staging.mkdir(parents=True)
    yield work
    for name in (MANIFEST, "encoder.onnx"):  # a stale encoder would pass for the new model's
        (folder / name).unlink(missing_ok=True)
    for path in sorted(work.staging.iterdir(), key=lambda path: path.name == MANIFEST):
        shutil.rmtree(folder / path.name, ignore_errors=True)
        path.replace(folder / path.name)
    shutil.rmtree(folder / _WORK)
