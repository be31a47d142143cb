"""Everything that decides a run's output, so that ``--resume`` can tell that nothing changed."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from importlib.metadata import entry_points
from pathlib import Path

from rulekit.files.inputs import Inputs
from rulekit.plugin.parts import Context
from rulekit.settings import PATH_SETTINGS, Settings


def files_of(path: Path) -> list[Path]:
    """The file, or all the files in a folder that are not hidden or compiled."""
    if not path.is_dir():
        return [path] if path.exists() else []
    files = sorted(file for file in path.rglob("*") if file.is_file())
    return [
        f for f in files if not any(p.startswith((".", "__")) for p in f.relative_to(path).parts)
    ]


def digest(paths: Iterable[Path]) -> str:
    """A hash of the contents of files and folders, wherever they lie."""
    total = hashlib.sha256()
    for file in (file for path in paths for file in files_of(path)):
        with file.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


def downloaded(settings: Settings) -> dict[str, str]:
    """The part of a run's identity that the run itself may change, by a parser's first download."""
    folder = settings.stanza_dir
    if folder and (folder / settings.lang).is_dir():
        folder /= settings.lang
    files = files_of(folder) if folder else []
    return {"--stanza-dir": repr(_digest_as_of(*((f, f.stat().st_mtime_ns) for f in files)))}


@lru_cache(maxsize=1)
def _digest_as_of(*stamped: tuple[Path, int]) -> str:
    return digest(file for file, _ in stamped)


def identity(inputs: Inputs, context: Context, **more: object) -> dict[str, str]:
    """What must stay the same, each under the name that a refusal gives it."""
    settings, plugins = context.settings, context.plugins
    facts = {**vars(inputs.options), **vars(settings), **more}
    facts |= {name: digest(getattr(settings, name)) for name in PATH_SETTINGS}
    named = {f"--{name.replace('_', '-')}": repr(value) for name, value in facts.items()}
    hooks = ("rule_packs", "lexicons", "models")
    bundled = [
        p for h in hooks for p in plugins.gather(h, lang=settings.lang) if isinstance(p, Path)
    ]
    versions = {f"{p.name} {p.dist and p.dist.version}" for p in entry_points(group="rulekit")}
    return (
        named
        | downloaded(settings)
        | {
            "the input": digest(inputs.files) if inputs.repeatable else "a pipe",
            "a bundled rule, lexicon or model": digest(bundled),
            "rulekit or a plugin": ", ".join(sorted(versions)),
        }
    )
