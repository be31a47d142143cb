"""What a run is told, by options, keywords or ``rulekit.toml``."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from rulekit.errors import RulekitError, unknown

PRESETS = ("default", "rules", "learned")
PATH_SETTINGS = ("rules", "only_rules", "lexicon", "model")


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
    stanza_dir: Path | None = None
    min_confidence: float | None = None
    disable_plugin: tuple[str, ...] = ()
    plugin_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Settings:
        """Check settings as a user gives them: one path or name may stand for a list of one."""
        names = [setting.name for setting in fields(cls)]
        checked: dict[str, Any] = {}
        for name, value in values.items():
            if name not in names:
                raise RulekitError(unknown("setting", name, names))
            if value is None:
                continue
            if name in (*PATH_SETTINGS, "disable_rule", "disable_plugin"):
                items = [value] if isinstance(value, str | os.PathLike) else value
                value = tuple(map(Path if name in PATH_SETTINGS else str, items))
            checked[name] = Path(value) if name == "stanza_dir" else value
        settings = cls(**checked)
        if settings.preset not in PRESETS:
            raise RulekitError(unknown("preset", settings.preset, PRESETS))
        if not 0 <= (settings.min_confidence or 0) <= 1:
            raise RulekitError("min_confidence must be between 0 and 1")
        return settings
