"""``rulekit train``. Plugins add their own kinds of model to this group."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from rulekit.cli.options import PARSING, PATH, RULES, Command, output_option, shared
from rulekit.errors import RulekitError

_EXTRA = ("onnx", "torch", "transformers")


@click.group()
def train() -> None:
    """Train a model, and write a folder for --model."""


def training_command(command: Command) -> Command:
    """The arguments of every kind of training."""
    command = output_option("The model folder to write.", "DIR", required=True)(command)
    return click.argument("data", nargs=-1, required=True, type=PATH)(command)


def network_options(command: Command) -> Command:
    """The options of training that runs in epochs."""
    for name, text, more in (
        ("epochs", "The most passes over the data.", {"type": click.IntRange(1), "metavar": "N"}),
        ("encoder", "A Hugging Face encoder, or its folder, to fine-tune.", {"metavar": "NAME"}),
        ("dev", "Development data. [default: a tenth of DATA]", {"type": PATH, "multiple": True}),
    ):
        command = click.option(f"--{name}", help=text, **more)(command)
    return command


@contextmanager
def train_extra() -> Iterator[None]:
    """Around the import of training code: says how to install what it lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _EXTRA:
            raise
        raise RulekitError("training needs the 'train' extra: pip install '.[train]'") from error


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set, so that the rest keep the function's defaults."""
    return {name: value for name, value in options.items() if value is not None}


@train.command()
@training_command
@shared(*PARSING, *RULES)
def fusion(**options: Any) -> None:
    """Refit how far each rule, scorer and plugin is trusted.

    DATA should be labelled reviews that the scorers were not trained on.

    \b
    rulekit train fusion corrected.csv -o fusion
    """
    with train_extra():
        from rulekit.opinions.fitting import train_fusion

    train_fusion(**options)
