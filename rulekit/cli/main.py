"""The ``rulekit`` command."""

import io
import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import MappingProxyType
from typing import Any

import click

from rulekit.batch import collect_seldom
from rulekit.cli import extraction, plugins, rules, summaries, training
from rulekit.cli.options import offer_paths
from rulekit.errors import RulekitError
from rulekit.messages import logger, printable
from rulekit.pipeline.plugins import Plugins
from rulekit.plugin.options import PluginPath, path_settings


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if sys.stderr.isatty() and (bars := sys.modules.get("tqdm")):
            bars.tqdm.write(record.getMessage(), sys.stderr)
        else:
            click.echo(record.getMessage(), err=True)


class _Commands(click.Group):
    paths: Mapping[str, PluginPath] = MappingProxyType({})
    """The plugins' path settings, for whichever command reads ``rulekit.toml``."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _explained():  # --help and --version print from here
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with _explained():
            return super().invoke(ctx)


@contextmanager
def _explained() -> Iterator[None]:
    """Turn the failures that a user can mend into one message."""
    try:
        yield
        sys.stdout.flush()
    except RulekitError as error:
        raise click.ClickException(printable(error)) from error
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:  # Python would try once more as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader has seen enough, as `head` does
            raise click.exceptions.Exit from error
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(printable(f"{place}{error.strerror or error}.")) from error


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
    with suppress(RulekitError):  # a run reports it, unless that plugin is switched off
        cli.paths = path_settings(installed)
    offer_paths(cli, cli.paths)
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
    # rulekit expands the globs among its inputs itself, and --keep '*' is no glob.
    cli.main(arguments, "rulekit", windows_expand_args=False)
