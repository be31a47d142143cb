"""The files that the workbench was opened on, on disk and as they stand in the editor."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from rulekit.disk.paths import files_in
from rulekit.disk.text import read_text
from rulekit.errors import RulekitError
from rulekit.files.outputs import replacing
from rulekit.lexicon import Source, read_lexicons
from rulekit.lexicon.tsv import SUFFIXES as LEXICON_SUFFIXES
from rulekit.rules.files import SUFFIXES, parse_rules
from rulekit.rules.rule import Rule
from rulekit.settings import Settings

Sources = Mapping[str, str]
"""The text of files as they stand in the editor, by name. One that is left out is as on disk."""
_NO_RULES = "rules: []\n"


def _stamp(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.exists() else ""


def _listed(path: Path, suffixes: tuple[str, ...], kind: str) -> dict[str, Path]:
    return {
        str(file): file for file in (files_in(path, suffixes, kind) if path.is_dir() else [path])
    }


class OpenFiles:
    """Rule files and lexicons by name. A folder is listed anew by each call of ``stamps``."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.rules: dict[str, Path] = {}
        self.lexicons: dict[str, Path] = {}
        self.stamps()

    def stamps(self) -> dict[str, str]:
        """For each file, a text that changes when the file does."""
        settings = self._settings
        for path in (*settings.only_rules, *settings.rules) or (Path("my-rules.yaml"),):
            self.rules |= _listed(path, SUFFIXES, "rule")
        for path in settings.lexicon:
            self.lexicons |= _listed(path, LEXICON_SUFFIXES, "lexicon")
        return {name: _stamp(file) for name, file in (self.rules | self.lexicons).items()}

    def is_editable(self, name: str) -> bool:
        return name in self.rules | self.lexicons and not name.lower().endswith(".gz")

    def source(self, name: str, sources: Sources) -> str:
        if name in sources:
            return sources[name]
        file = (self.rules | self.lexicons)[name]
        return read_text(file) if file.exists() else _NO_RULES * (name in self.rules)

    def read_rules(self, name: str, sources: Sources) -> list[Rule]:
        source = self.source(name, sources)
        return parse_rules(source, name) if source.strip() else []

    def read_lexicon(self, name: str, sources: Sources) -> list[Source]:
        file = self.lexicons[name]
        if name not in sources:
            return read_lexicons(file) if file.exists() else []
        with TemporaryDirectory() as scratch:
            typed = Path(scratch, file.name)
            typed.write_text(sources[name], encoding="utf-8")
            try:
                return read_lexicons(typed)
            except RulekitError as error:
                raise RulekitError(str(error).replace(str(typed), name)) from None

    def save(self, name: str, source: str, stamp: str) -> str:
        """Write a file, unless it has changed on disk or is a faulty lexicon. Return its stamp."""
        if not self.is_editable(name):
            raise RulekitError(f"The workbench was not opened on {name}.")
        file = (self.rules | self.lexicons)[name]
        if _stamp(file) != stamp:
            raise RulekitError(f"{name} has changed on disk. Choose which version to keep.")
        if name in self.lexicons:
            self.read_lexicon(name, {name: source})
        newline = "\r\n" if file.exists() and b"\r\n" in file.read_bytes() else "\n"
        with replacing(file) as new:
            new.write_text(source, encoding="utf-8", newline=newline)
        return _stamp(file)
