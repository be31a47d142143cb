"""Asking the plugins of a run what they register."""

from __future__ import annotations

import traceback
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from rulekit.errors import RulekitError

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

    @property
    def loaded(self) -> dict[str, object]:
        """Each plugin that is in use, by name."""
        return {name: plugin for name, plugin in self._manager.list_name_plugin() if plugin}

    @property
    def names(self) -> list[str]:
        """The plugins that settings may name, whether they are in use or not."""
        return [*self.disabled, *(name for name, _ in self._manager.list_name_plugin())]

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
