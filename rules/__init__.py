"""The bundled rule packs: ``universal`` for every language, and one folder for each language."""

from pathlib import Path

from rulekit import hookimpl


@hookimpl
def rulekit_rule_packs(lang: str) -> list[Path]:
    folders = Path(__file__).parent.iterdir()
    return sorted(folder for folder in folders if folder.name in ("universal", lang))
