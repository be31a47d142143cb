"""The bundled lexicons, one folder for each language."""

from pathlib import Path

from rulekit import hookimpl


@hookimpl
def rulekit_lexicons(lang: str) -> list[Path]:
    return [folder for folder in Path(__file__).parent.iterdir() if folder.name == lang]
