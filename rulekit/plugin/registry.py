"""Asking the plugins of a run what they register."""

from __future__ import annotations

import traceback
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from rulekit.errors import RulekitError, unknown

if TYPE_CHECKING:
    from rulekit.lexicon import Source


class Registry:
    """The plugins that are loaded, and the names of those that are ``disabled``."""

    def __init__(self, disabled: Collection[str] = ()) -> None:
        self.disabled = tuple(disabled)
        self._manager = pluggy.PluginManager("rulekit")

    def answers(self, hook: str, only: str | None = None, **arguments: object) -> dict[str, Any]:
        """What each plugin that has the hook answers, in order of name; or ``only`` one."""
        caller = getattr(self._manager.hook, f"rulekit_{hook}")
        answers, found = {}, caller.get_hookimpls()
        for own in (own for own in found if only in (None, own.plugin_name)):
            others = [other.plugin for other in found if other is not own]
            try:
                results = self._manager.subset_hook_caller(caller.name, others)(**arguments)
            except RulekitError:
                raise
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                raise RulekitError(
                    f"the plugin '{own.plugin_name}' failed in {caller.name}: {error!r} "
                    f"({place.filename}:{place.lineno})"
                ) from error
            if results:
                answers[own.plugin_name] = results[0]
        return answers

    def gather(self, hook: str, **arguments: object) -> list[Any]:
        """Everything from a hook that gives lists."""
        return [item for items in self.answers(hook, None, **arguments).values() for item in items]

    def named(self, hook: str, **arguments: object) -> dict[str, Any]:
        """Everything from a hook that gives things by name."""
        merged: dict[str, Any] = {}
        owners: dict[str, str] = {}
        for plugin, things in self.answers(hook, None, **arguments).items():
            for name in things:
                if owners.setdefault(name, plugin) != plugin:
                    raise RulekitError(
                        f"the plugins '{owners[name]}' and '{plugin}' both register '{name}' in "
                        f"{hook}. Switch one off with --disable-plugin."
                    )
            merged |= things
        return merged

    def options(self, given: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
        """Each plugin's settings: its defaults, with the given values once they are checked."""
        options = {name: dict(defaults) for name, defaults in self.answers("options").items()}
        names = [*self.disabled, *(name for name, _ in self._manager.list_name_plugin())]
        for name, values in given.items():
            if name not in names:
                raise RulekitError(f"settings for an {unknown('plugin', name, names)}")
            for key, value in () if name in self.disabled else values.items():
                own, key = options.get(name, {}), key.replace("-", "_")
                if key not in own:
                    raise RulekitError(f"the plugin '{name}' has an {unknown('setting', key, own)}")
                kind = type(own[key])
                if own[key] is not None and type(value) not in (
                    kind,
                    int if kind is float else kind,
                ):
                    raise RulekitError(
                        f"the setting '{key}' of the plugin '{name}' takes a value "
                        f"such as {own[key]!r}"
                    )
                own[key] = value
        return options

    def models(self, lang: str) -> list[Path]:
        return self.gather("models", lang=lang)

    def lexicons(self, lang: str) -> list[Source]:
        from rulekit.lexicon import read_lexicons
        from rulekit.lexicon.entries import BUNDLED

        return [
            source
            for item in self.gather("lexicons", lang=lang)
            for source in (read_lexicons(item, BUNDLED) if isinstance(item, Path) else [item])
        ]
