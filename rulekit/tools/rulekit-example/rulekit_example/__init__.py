"""What the plugin registers. Heavy imports go inside the hooks, so that rulekit starts quickly."""

from __future__ import annotations

from pathlib import Path

import rulekit

HERE = Path(__file__).parent


@rulekit.hookimpl
def rulekit_options() -> dict[str, object]:
    return {"confidence": 0.9}


@rulekit.hookimpl
def rulekit_stages(context: rulekit.Context) -> list[rulekit.Stage]:
    from rulekit_example.stage import DrawnOut

    return [DrawnOut(context)]


@rulekit.hookimpl
def rulekit_rule_packs(lang: str) -> list[Path]:
    return [HERE / "rules"] if lang == "en" else []


@rulekit.hookimpl
def rulekit_lexicons(lang: str) -> list[Path]:
    return [HERE / "lexicons"] if lang == "en" else []
