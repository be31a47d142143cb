"""The options that commands share, and ``rulekit.toml``, which can hold any of them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from rulekit.errors import RulekitError, unknown
from rulekit.plugin.options import PluginPath
from rulekit.settings import PATH_SETTINGS, PRESETS

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
CONFIG = Path("rulekit.toml")
_CONFIG_READ = "rulekit.config"
_FILE_SETTINGS = (*PATH_SETTINGS, "groups")


def _option(name: str, text: str, metavar: str | None = None, **more: Any) -> Any:
    return click.option(f"--{name}", help=text, metavar=metavar, **more)


def _paths(name: str, text: str, metavar: str = "PATH") -> Any:
    return _option(name, text, metavar, type=PATH, multiple=True)


_OPTIONS = {
    "text_column": _option(
        "text-column",
        "A column with the reviews; a.b for nested JSON. [default: all that the reviewer wrote]",
        "NAME",
        multiple=True,
    ),
    "id_column": _option("id-column", "The column with ids. [default: id, if any]", "NAME"),
    "label_column": _option("label-column", "The column with the labels or stars.", "NAME"),
    "keep": _option(
        "keep", "A column to carry into the output; '*' for all.", "NAME", multiple=True
    ),
    "encoding": _option("encoding", "Such as cp1251. [default: told from the bytes]", "NAME"),
    "input_format": _option("input-format", "Such as csv, if the suffix does not say.", "NAME"),
    "lang": _option(
        "lang",
        "The language of the reviews, such as es, or auto for each row's own. [default: en]",
        "CODE",
    ),
    "parser": _option("parser", "A parser that 'rulekit plugins list' names.", "NAME"),
    "model": _paths("model", "A model to use in place of the bundled one of its kind.", "DIR"),
    "disable_plugin": _option("disable-plugin", "A plugin to leave out.", "NAME", multiple=True),
    "preset": _option("preset", "Which sources find opinions.", type=click.Choice(PRESETS)),
    "rules": _paths("rules", "Rules to add; one with a bundled rule's id replaces it."),
    "only_rules": _paths("only-rules", "Rules to use in place of all the bundled ones."),
    "disable_rule": _option("disable-rule", "A rule to leave out.", "ID", multiple=True),
    "lexicon": _paths("lexicon", "A lexicon file or folder to add."),
    "min_confidence": _option(
        "min-confidence", "Keep the opinions that are this sure.", "P", type=click.FloatRange(0, 1)
    ),
    "corrections": _paths("corrections", "Corrected results, which win for their texts.", "FILE"),
    "groups": _option(
        "groups", "Aspect groups, as 'rulekit group' writes them.", "FILE", type=PATH
    ),
    "learn": _option("learn", "First learn terms from all the reviews.", is_flag=True),
    "workers": _option("workers", "Processes. [default: all cores]", "N", type=click.IntRange(1)),
    "cluster": _option("cluster", "Run on this Dask scheduler.", "ADDRESS"),
}
READING = ("text_column", "id_column", "keep", "encoding", "input_format")
PARSING = ("lang", "parser", "model", "disable_plugin")
RULES = ("rules", "only_rules", "disable_rule", "lexicon")
FINDING = (*PARSING, "preset", *RULES, "min_confidence")
RUNNING = ("workers", "cluster")


def shared(*names: str) -> Callable[[Command], Command]:
    """Give a command the named options, and ``--config``."""

    def decorate(command: Command) -> Command:
        command = click.option(
            "--config",
            type=PATH,
            metavar="FILE",
            help="A file of these options. [default: rulekit.toml, if any]",
            is_eager=True,
            expose_value=False,
            callback=_read_config,
        )(command)
        if "disable_plugin" in names:  # these are set only by the file's [plugins.NAME] tables
            command = click.option("--plugin-options", type=click.UNPROCESSED, hidden=True)(command)
        for name in reversed(names):
            command = _OPTIONS[name](command)
        return command

    return decorate


class _PluginOption(click.Option):
    """The option of a plugin's path setting."""


def offer_paths(command: click.Command, paths: Mapping[str, PluginPath]) -> None:
    """Give the plugins' path settings to each command that runs plugins, in or below this one."""
    for below in getattr(command, "commands", {}).values():
        offer_paths(below, paths)
    own = [option for option in command.params if not isinstance(option, _PluginOption)]
    names = [option.name for option in own]
    if "plugin_options" in names:
        added = [
            _PluginOption([f"--{name.replace('_', '-')}"], type=PATH, help=path.setting.help)
            for name, path in paths.items()
            if name not in names
        ]
        at = names.index("plugin_options")
        command.params = [*own[:at], *added, *own[at:]]


def _read_config(ctx: click.Context, _: click.Parameter, file: Path | None) -> None:
    if file is None and not CONFIG.exists():
        return
    import tomllib

    from rulekit.disk.text import read_text

    file = ctx.meta[_CONFIG_READ] = file or CONFIG
    try:
        written = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise RulekitError(f"{file} is not valid TOML: {error}") from error
    several = {option.name: option.multiple for option in ctx.command.params}
    defaults: dict[str, Any] = {}
    ctx.default_map = defaults
    tables = written.pop("plugins", {})
    if not (isinstance(tables, dict) and all(isinstance(t, dict) for t in tables.values())):
        raise RulekitError(f"{file}: write a plugin's settings under [plugins.NAME]")
    paths: Mapping[str, PluginPath] = getattr(ctx.find_root().command, "paths", {})
    for plugin, key, _setting in paths.values():
        table = tables.get(plugin, {})
        for spelled in {key, key.replace("_", "-")}:
            if isinstance(table.get(spelled), str):
                table[spelled] = file.parent / table[spelled]
    for key, value in written.items():
        name = key.replace("-", "_")
        if name not in _OPTIONS and name not in paths:
            raise RulekitError(f"{file}: {unknown('setting', key, [*_OPTIONS, *paths])}")
        values = [str(item) for item in (value if isinstance(value, list) else [value])]
        if name in _FILE_SETTINGS or name in paths:
            values = [str(file.parent / item) for item in values]
        if name in several and not several[name] and len(values) != 1:
            raise RulekitError(f"{file}: '{key}' takes one value")
        defaults[name] = values if several.get(name, True) else values[0]
    enabled = {name: table.pop("enabled", True) for name, table in tables.items()}
    if not all(isinstance(value, bool) for value in enabled.values()):
        raise RulekitError(f"{file}: a plugin's 'enabled' is true or false")
    off = [name for name in enabled if not enabled[name]]
    defaults["disable_plugin"] = [*defaults.get("disable_plugin", ()), *off]
    defaults["plugin_options"] = tables


inputs_argument = click.argument("inputs", nargs=-1, required=True, type=PATH, metavar="INPUT...")
resume_option = click.option("--resume", is_flag=True, help="Finish an interrupted run into -o.")


def _spare_config(ctx: click.Context, _: click.Parameter, output: Path | None) -> Path | None:
    if output and output.is_file() and _CONFIG_READ in ctx.meta:
        from rulekit.files.outputs import check_output

        check_output(output, [ctx.meta[_CONFIG_READ]])
    return output


def output_option(
    text: str, metavar: str = "FILE", required: bool = False
) -> Callable[[Command], Command]:
    return click.option(
        "-o",
        "--output",
        type=PATH,
        metavar=metavar,
        help=text,
        required=required,
        callback=_spare_config,
    )


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set, so that the rest keep the function's defaults."""
    return {name: value for name, value in options.items() if value not in (None, ())}
