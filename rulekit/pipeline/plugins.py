"""Finding and loading plugins."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from importlib.metadata import entry_points

import pluggy

from rulekit import hooks
from rulekit.errors import RulekitError, unknown
from rulekit.plugin.registry import Registry

HOOKS = tuple(name for name in vars(hooks) if name.startswith("rulekit_"))


class Plugins(Registry):
    """The installed plugins, and any ``extra`` ones. Their order never affects a result.

    One that cannot be loaded is an error; if ``tolerant``, it is only noted in ``faults``.
    """

    def __init__(
        self, extra: Iterable[object] = (), disabled: Collection[str] = (), tolerant: bool = False
    ) -> None:
        super().__init__(disabled)
        self.extra = tuple(extra)
        self.installed = {point.name: point for point in entry_points(group="rulekit")}
        self.faults: dict[str, str] = {}
        self._manager.add_hookspecs(hooks)
        given = {getattr(p, "__name__", type(p).__name__): p for p in self.extra}
        for name in self.disabled:
            if name not in (known := (self.installed.keys() | given.keys()) - {"core"}):
                raise RulekitError(f"cannot switch off {unknown('plugin', name, known)}")
        for name, plugin in [*((name, None) for name in sorted(self.installed)), *given.items()]:
            if name not in self.disabled:
                try:
                    self._register(name, plugin or self.installed[name].load())
                except Exception as error:
                    self._manager.set_blocked(name)
                    known_kind = isinstance(error, RulekitError | pluggy.PluginValidationError)
                    self.faults[name] = str(error) if known_kind else repr(error)
        for name, fault in () if tolerant else self.faults.items():
            raise RulekitError(
                f"the plugin '{name}' cannot be loaded: {fault}. Mend or uninstall it, or switch "
                f"it off with --disable-plugin {name}."
            )

    def _register(self, name: str, plugin: object) -> None:
        for attribute in dir(plugin):
            marked = self._manager.parse_hookimpl_opts(plugin, attribute)
            if marked is not None and (hook := marked.get("specname") or attribute) not in HOOKS:
                if not marked.get("optionalhook"):
                    raise RulekitError(unknown("hook", hook, HOOKS))
            elif marked is None and attribute in HOOKS:
                raise RulekitError(f"'{attribute}' lacks the decorator @rulekit.hookimpl")
        self._manager.register(plugin, name)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Plugins, (self.extra, self.disabled)
