"""The ``rulekit`` command."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from rulekit.batch import collect_seldom
from rulekit.cli import extraction, plugins, rules, summaries, training
from rulekit.errors import RulekitError
from rulekit.messages import logger
from rulekit.pipeline.plugins import Plugins


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if sys.stderr.isatty() and (bars := sys.modules.get("tqdm")):
            bars.tqdm.write(record.getMessage(), sys.stderr)
        else:
            click.echo(record.getMessage(), err=True)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RulekitError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:  # whoever reads the output has seen enough, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from error


def make_cli(installed: Plugins) -> click.Group:
    """The command, with those of the plugins."""
    cli = _Commands(
        "rulekit",
        [
            *extraction.COMMANDS,
            *summaries.COMMANDS,
            rules.rules,
            rules.workbench,
            training.train,
            plugins.plugins,
            plugins.schema,
        ],
        help="Read reviews, and say what was praised or criticised, in which words, and why.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    click.version_option(package_name="rulekit-opinions", prog_name="rulekit")(cli)
    installed.answers("commands", cli=cli)
    return cli


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has every letter
    logger.handlers, logger.propagate = [_Messages()], False
    logger.setLevel(logging.INFO)
    collect_seldom()
    try:
        cli = make_cli(Plugins(tolerant=True))  # a run reports a broken plugin, unless it is off
    except RulekitError as error:
        sys.exit(f"Error: {error}")
    cli.main(arguments, "rulekit")
