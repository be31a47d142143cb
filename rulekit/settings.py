"""What a run is told, by options, keywords or ``rulekit.toml``."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from rulekit.errors import RulekitError, unknown

PRESETS = ("default", "rules", "learned")
PATH_SETTINGS = ("rules", "only_rules", "lexicon", "model", "corrections")


@dataclass(frozen=True)
class PathSetting:
    """In ``rulekit_options``, a setting that names a file or a folder.

    The setting ``words`` of the plugin ``slang`` gets the option ``--slang-words`` and the keyword
    ``slang_words``. Its content counts for ``--resume`` and the cache, is sent to a cluster, and is
    never overwritten. With ``downloads`` it is a folder that the plugin's parser fills when it is
    loaded. That folder need not exist, and of its subfolders only the language's own counts.
    """

    help: str = ""
    default: Path | None = None
    downloads: bool = False


def keyword_of(plugin: str, key: str) -> str:
    """The keyword of a plugin's path setting. With hyphens it is the option."""
    return re.sub(r"\W", "_", f"{plugin}_{key}").lower()


@dataclass(frozen=True)
class Settings:
    """Everything that can change a result. The names are those of ``extract``'s options."""

    lang: str = "en"
    parser: str | None = None
    preset: str = "default"
    rules: tuple[Path, ...] = ()
    only_rules: tuple[Path, ...] = ()
    disable_rule: tuple[str, ...] = ()
    lexicon: tuple[Path, ...] = ()
    model: tuple[Path, ...] = ()
    min_confidence: float | None = None
    disable_plugin: tuple[str, ...] = ()
    plugin_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    corrections: tuple[Path, ...] = ()
    detect_lang: bool = False
    """Set by the language ``auto``. The run is then English, and hands other rows on."""

    @classmethod
    def of(cls, values: Mapping[str, Any], others: Collection[str] = ()) -> Settings:
        """Check settings as a user gives them: one path or name may stand for a list of one.

        ``others`` are further names to suggest for one that is unknown.
        """
        names = [setting.name for setting in fields(cls)]
        checked: dict[str, Any] = {}
        for name, value in values.items():
            if name not in names:
                raise RulekitError(unknown("setting", name, [*names, *others]))
            if value is None:
                continue
            if name in (*PATH_SETTINGS, "disable_rule", "disable_plugin"):
                items = [value] if isinstance(value, str | os.PathLike) else value
                value = tuple(map(Path if name in PATH_SETTINGS else str, items))
            checked[name] = value
        if checked.get("lang") == "auto":
            checked |= {"lang": "en", "detect_lang": True}
        settings = cls(**checked)
        if settings.detect_lang and settings.preset == "rules":
            raise RulekitError("--lang auto needs the models, which --preset rules leaves out.")
        if settings.preset not in PRESETS:
            raise RulekitError(unknown("preset", settings.preset, PRESETS))
        if not 0 <= (settings.min_confidence or 0) <= 1:
            raise RulekitError("min_confidence must be between 0 and 1")
        return settings

    def paths(self) -> list[tuple[str, Path]]:
        """Each file or folder that the user names, with the keyword of its setting."""
        own = [(name, path) for name in PATH_SETTINGS for path in getattr(self, name)]
        return own + [
            (keyword_of(plugin, key), value)
            for plugin, options in self.plugin_options.items()
            for key, value in options.items()
            if isinstance(value, Path)
        ]

    def moved(self, place: Callable[[Path], Path]) -> Settings:
        """The same settings, with each of the ``paths`` in another place."""
        own: dict[str, Any] = {n: tuple(map(place, getattr(self, n))) for n in PATH_SETTINGS}
        options = {
            plugin: {k: place(v) if isinstance(v, Path) else v for k, v in values.items()}
            for plugin, values in self.plugin_options.items()
        }
        return replace(self, **own, plugin_options=options)
