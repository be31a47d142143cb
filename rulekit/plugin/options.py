"""The settings that plugins declare."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rulekit.errors import RulekitError, unknown
from rulekit.plugin.registry import Registry
from rulekit.settings import PathSetting, Settings, keyword_of


class PluginPath(NamedTuple):
    """A path setting, with the plugin that declares it and its name there."""

    plugin: str
    key: str
    setting: PathSetting


def path_settings(plugins: Registry) -> dict[str, PluginPath]:
    """The plugins' path settings, by keyword. A default that is a ``Path`` makes one too."""
    return {
        keyword_of(plugin, key): PluginPath(
            plugin, key, PathSetting(default=value) if isinstance(value, Path) else value
        )
        for plugin, declared in plugins.answers("options").items()
        for key, value in declared.items()
        if isinstance(value, Path | PathSetting)
    }


def settings_of(values: Mapping[str, Any], plugins: Registry) -> Settings:
    """Check a run's keywords. Those of the plugins' paths go into ``plugin_options``."""
    paths, core = path_settings(plugins), Settings.__dataclass_fields__
    unused = tuple(keyword_of(plugin, "") for plugin in set(plugins.names) - set(plugins.loaded))
    options = {
        plugin: {key.replace("-", "_"): value for key, value in given.items()}
        for plugin, given in (values.get("plugin_options") or {}).items()
    }
    for name, (plugin, key, setting) in paths.items():
        keyword = None if name in core else values.get(name)
        if (path := keyword or options.get(plugin, {}).get(key)) is None:
            continue
        if not isinstance(path, str | os.PathLike):
            raise RulekitError(f"the setting '{key}' of the plugin '{plugin}' takes one path")
        if not (setting.downloads or Path(path).exists()):
            raise RulekitError(
                f"{path}: no such file or folder, for the setting '{key}' of the plugin "
                f"'{plugin}'. Check the path."
            )
        options.setdefault(plugin, {})[key] = Path(path)
    own = {
        name: value
        for name, value in values.items()
        if name in core or not (name in paths or name.startswith(unused))
    }
    return Settings.of(own | {"plugin_options": options}, paths)


def options_of(settings: Settings, plugins: Registry) -> dict[str, dict[str, Any]]:
    """Each plugin's settings: its defaults, with the given values once they are checked."""
    options = {name: dict(defaults) for name, defaults in plugins.answers("options").items()}
    for name, values in settings.plugin_options.items():
        if name not in plugins.names:
            raise RulekitError(f"settings for an {unknown('plugin', name, plugins.names)}")
        for key, value in () if name in plugins.disabled else values.items():
            own = options.get(name, {})
            if key not in own:
                raise RulekitError(f"the plugin '{name}' has an {unknown('setting', key, own)}")
            kind = type(own[key])
            free = own[key] is None or isinstance(own[key], Path | PathSetting)
            if not free and type(value) not in (kind, int if kind is float else kind):
                raise RulekitError(
                    f"the setting '{key}' of the plugin '{name}' takes a value such as {own[key]!r}"
                )
            own[key] = value
    return {
        name: {k: v.default if isinstance(v, PathSetting) else v for k, v in own.items()}
        for name, own in options.items()
    }
