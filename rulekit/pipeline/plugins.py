"""Finding plugins, and gathering what they register."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from rulekit import hooks
from rulekit.errors import RulekitError

if TYPE_CHECKING:
    from rulekit.lexicon import Source


class Plugins:
    """The installed plugins, and any ``extra`` ones. Their order never affects a result."""

    def __init__(self, extra: Iterable[object] = ()) -> None:
        self.extra = tuple(extra)
        self._manager = pluggy.PluginManager("rulekit")
        self._manager.add_hookspecs(hooks)
        installed = {point.name: point for point in entry_points(group="rulekit")}
        name = ""
        try:
            for name in sorted(installed):
                self._manager.register(installed[name].load(), name)
            for plugin in self.extra:
                name = getattr(plugin, "__name__", type(plugin).__name__)
                self._manager.register(plugin, name)
            self._manager.check_pending()
        except pluggy.PluginValidationError as error:
            raise RulekitError(f"a plugin does not fit rulekit's hooks: {error}") from error
        except Exception as error:
            raise RulekitError(f"the plugin '{name}' cannot be loaded: {error!r}") from error

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Plugins, (self.extra,)

    def call(self, hook: str, **arguments: object) -> list[Any]:
        """What each plugin answers, in order of name."""
        return list(reversed(getattr(self._manager.hook, f"rulekit_{hook}")(**arguments)))

    def gather(self, hook: str, **arguments: object) -> list[Any]:
        """Everything from a hook that gives lists."""
        return [item for items in self.call(hook, **arguments) for item in items]

    def named(self, hook: str) -> dict[str, Any]:
        """Everything from a hook that gives things by name."""
        merged: dict[str, Any] = {}
        for things in self.call(hook):
            for name in things.keys() & merged.keys():
                raise RulekitError(f"two plugins register '{name}' in {hook}; uninstall one.")
            merged |= things
        return merged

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
