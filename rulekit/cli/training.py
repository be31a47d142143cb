"""``rulekit train``. Plugins add their own kinds of model to this group."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import wraps
from pathlib import Path
from typing import Any, cast

import click

from rulekit.cli.options import PARSING, PATH, RULES, Command, output_option, shared
from rulekit.errors import RulekitError, needing_extra

_EXTRA = ("gensim", "onnx", "sklearn", "thot", "torch", "transformers")


@click.group()
def train() -> None:
    """Train a model, and write a folder for --model."""


def training_command(command: Command) -> Command:
    """The arguments of every kind of training."""

    @wraps(command)
    def guarded(**options: Any) -> Any:
        _check_not_read(options["output"], options.get("model") or ())
        return command(**options)

    command_with_output = output_option("The model folder to write.", "DIR", required=True)(guarded)
    data = click.argument("data", nargs=-1, required=True, type=PATH)
    return cast("Command", data(command_with_output))


def _check_not_read(output: Path, models: Iterable[Path]) -> None:
    """A model may be trained again in its folder, but not give way to one that needs it."""
    from rulekit.models import Model

    if any(model.resolve() == output.resolve() for model in models):
        kind = Model.open(output).kind
        if kind != click.get_current_context().info_name:
            raise RulekitError(
                f"{output} is also an input, through --model, and holds a model of another kind "
                f"('{kind}'). Write the output somewhere else."
            )


def network_options(command: Command) -> Command:
    """The options of training that runs in epochs."""
    for name, text, more in (
        ("epochs", "The most passes over the data.", {"type": click.IntRange(1), "metavar": "N"}),
        ("encoder", "A Hugging Face encoder, or its folder, to fine-tune.", {"metavar": "NAME"}),
        ("dev", "Development data. [default: a tenth of DATA]", {"type": PATH, "multiple": True}),
    ):
        command = click.option(f"--{name}", help=text, **more)(command)
    return command


dictionary_option = click.option(
    "--dictionary", type=PATH, multiple=True, metavar="FILE", help="Words with their translations."
)


def train_extra() -> AbstractContextManager[None]:
    """Around training code: says how to install what it lacks."""
    return needing_extra("train", "training", _EXTRA)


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
        from rulekit.training.fusion import train_fusion

    train_fusion(**options)
