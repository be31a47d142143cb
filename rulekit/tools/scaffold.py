"""``plugins new``: a copy of the example plugin under a new name."""

import keyword
import re
from pathlib import Path

from rulekit.errors import RulekitError
from rulekit.pipeline.plugins import Plugins

EXAMPLE = Path(__file__).with_name("rulekit-example")
_SUFFIXES = (".py", ".toml", ".md", ".yaml", ".tsv")
_RESERVED = "comparatives encoder opinions polarity scope selection strength voting".split()


def new_plugin(name: str, parent: Path | str = ".") -> Path:
    """Write the package ``rulekit-NAME`` into a folder, and return its own folder."""
    short = name.lower().replace("-", "_").removeprefix("rulekit_")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", short) or keyword.iskeyword(short):
        raise RulekitError(f"'{name}' cannot name a plugin. Use letters, digits and hyphens.")
    if short in (*Plugins(tolerant=True).installed, *_RESERVED):
        raise RulekitError(f"the name '{short}' is taken by a plugin or a stage. Choose another.")
    folder = Path(parent, f"rulekit-{short.replace('_', '-')}")
    if folder.exists():
        raise RulekitError(f"{folder} exists already. Choose another name, or remove it.")

    def renamed(text: str) -> str:
        return re.sub(
            "rulekit-example|example", lambda m: folder.name if "-" in m[0] else short, text
        )

    for file in EXAMPLE.rglob("*"):
        if file.suffix in _SUFFIXES:
            copy = folder / renamed(str(file.relative_to(EXAMPLE)))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(renamed(file.read_text("utf-8")), "utf-8")
    return folder
