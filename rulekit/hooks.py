"""The hooks that a plugin can implement. Each only registers things.

A plugin is a module named by an entry point in the group ``rulekit``. Importing it should be
quick, so it imports its heavy parts inside the hooks.
"""

# mypy: disable-error-code="empty-body"

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import click

    from rulekit.engine.conditions import Predicate
    from rulekit.files.formats import Reader, Writer
    from rulekit.graph import Graph
    from rulekit.lexicon import Source
    from rulekit.plugin.parts import Context, Parser, Stage

hookspec = pluggy.HookspecMarker("rulekit")
hookimpl = pluggy.HookimplMarker("rulekit")


@hookspec
def rulekit_options() -> Mapping[str, object]:
    """The plugin's settings with their defaults. A run's are in ``context.options[NAME]``.

    A setting that names a file or a folder has a ``PathSetting`` in the place of its default.
    """


@hookspec
def rulekit_parsers() -> Mapping[str, Callable[[Context], Parser]]:
    """Parsers, by the name that ``--parser`` takes."""


@hookspec
def rulekit_default_parsers(context: Context) -> Mapping[str, int]:
    """The names of parsers that can serve a run in which the user names none, each with a rank.

    The highest rank is chosen. The bundled parsers have ranks of 10 and 20.
    """


@hookspec
def rulekit_converters() -> Iterable[Callable[[object], Graph | None]]:
    """Functions that turn another library's parsed document into a graph, or else give ``None``."""


@hookspec
def rulekit_stages(context: Context) -> Iterable[Stage]:
    """The stages on offer for a run. Only those that the output draws on are loaded."""


@hookspec
def rulekit_rule_packs(lang: str) -> Iterable[Path]:
    """Rule files or folders for a language."""


@hookspec
def rulekit_predicates(context: Context) -> Mapping[str, Predicate]:
    """Tests written in Python, which a rule calls as ``[name()]``.

    A ``Predicate`` takes a graph and the index of a word, and returns true or false.
    """


@hookspec
def rulekit_lexicons(lang: str) -> Iterable[Path | Source]:
    """Lexicon files or folders for a language, or sources that make entries."""


@hookspec
def rulekit_models(lang: str) -> Iterable[Path]:
    """Model folders for a language."""


@hookspec
def rulekit_readers() -> Mapping[str, Reader]:
    """Readers of reviews, by file suffix.

    A ``Reader`` takes a ``Path`` and the ``ReadOptions``, and yields a ``Review`` for each row.
    """


@hookspec
def rulekit_writers() -> Mapping[str, Writer]:
    """Writers of records, by file suffix."""


@hookspec
def rulekit_commands(cli: click.Group) -> None:
    """Add commands to ``cli``, or to one of its groups, such as ``cli.commands["train"]``."""
