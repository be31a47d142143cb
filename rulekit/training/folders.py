"""The folder that a training run writes."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rulekit.encoding import ENCODER_FILE, TOKENIZER_FILE
from rulekit.errors import RulekitError
from rulekit.files.outputs import check_output
from rulekit.models import MANIFEST, Model
from rulekit.plugin.parts import Context

_WORK = ".training"


class Workplace(NamedTuple):
    """Where a run keeps its checkpoint, and where it puts the new model together."""

    checkpoint: Path
    staging: Path


@contextmanager
def training_into(folder: Path) -> Iterator[Workplace]:
    """An earlier model in the folder stays whole until the new one is complete."""
    _check_folder(folder)
    work = Workplace(folder / _WORK / "checkpoint.safetensors", folder / _WORK / "model")
    shutil.rmtree(work.staging, ignore_errors=True)
    work.staging.mkdir(parents=True)
    yield work
    for name in (MANIFEST, ENCODER_FILE):  # a stale encoder would pass for the new model's
        (folder / name).unlink(missing_ok=True)
    for path in sorted(work.staging.iterdir(), key=lambda path: path.name == MANIFEST):
        shutil.rmtree(folder / path.name, ignore_errors=True)
        path.replace(folder / path.name)
    shutil.rmtree(folder / _WORK)


def _check_folder(folder: Path) -> None:
    """Only a model may be replaced. Many other things have a file of the manifest's name."""
    if folder.is_file() or any(path.name != _WORK for path in folder.glob("*")):
        try:
            Model.open(folder)
        except RulekitError as error:
            raise RulekitError(
                f"{folder} holds something that is not a model. Give a new folder."
            ) from error
        check_output(folder / MANIFEST, ())


def copy_encoder(carrier: Model, folder: Path) -> None:
    """Each model carries the encoder that it reads, since a later release may bundle another."""
    for name in (ENCODER_FILE, TOKENIZER_FILE):
        shutil.copyfile(carrier.folder / name, folder / name)


def carry_encoder(context: Context, folder: Path) -> str | None:
    """Copy the run's encoder, which a new model reads as it is, and return its hash."""
    reader = next((model for model in context.models if model.encoder), None)
    if reader:
        copy_encoder(context.encoder(reader).model, folder)
    return reader.encoder if reader else None
