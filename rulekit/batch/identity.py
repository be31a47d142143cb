"""Everything that decides a run's output, so that ``--resume`` can tell that nothing changed."""

import hashlib
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import entry_points
from inspect import getsource, ismodule
from pathlib import Path

from rulekit.files.inputs import Inputs
from rulekit.plugin.options import path_settings
from rulekit.plugin.parts import Context
from rulekit.settings import PATH_SETTINGS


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


def plugin_paths(context: Context, *, downloads: bool) -> dict[str, Path]:
    """The plugins' paths by option: either the folders of downloads, or all the others."""
    return {
        f"--{name.replace('_', '-')}": path
        for name, (plugin, key, setting) in path_settings(context.plugins).items()
        if setting.downloads == downloads and (path := context.options[plugin][key])
    }


def downloaded_files(context: Context) -> dict[str, list[Path]]:
    """The files in each folder of downloads. Those of other languages do not count."""
    lang = context.settings.lang
    return {
        option: files_of(folder / lang if (folder / lang).is_dir() else folder)
        for option, folder in plugin_paths(context, downloads=True).items()
    }


def downloaded(context: Context) -> dict[str, str]:
    """The part of a run's identity that the run itself may change, by a parser's first download."""
    return {
        option: repr(_digest_as_of(*((file, file.stat().st_mtime_ns) for file in files)))
        for option, files in downloaded_files(context).items()
    }


def code_of(parts: Collection[object]) -> str:
    """A hash of the Python files of the packages that define these modules or objects."""
    kinds = [type(part) for part in parts if not ismodule(part)]
    modules = {p.__name__ for p in parts if ismodule(p)} | {kind.__module__ for kind in kinds}
    files: set[Path] = set()
    for name in modules:
        for module in (sys.modules.get(name), sys.modules.get(name.partition(".")[0])):
            if source := getattr(module, "__file__", None):
                file = Path(source)
                files.update(file.parent.rglob("*.py") if file.stem == "__init__" else [file])
    # A class in a notebook has no file, but the source of its methods is known.
    typed = []
    for kind in kinds:
        for method in vars(kind).values() if kind.__module__ == "__main__" else ():
            with suppress(OSError, TypeError):
                typed.append(getsource(method))
    return hashlib.sha256("".join([digest(sorted(files)), *typed]).encode()).hexdigest()


@lru_cache(maxsize=8)
def _digest_as_of(*stamped: tuple[Path, int]) -> str:
    return digest(file for file, _ in stamped)


def identity(inputs: Inputs, context: Context, **more: object) -> dict[str, str]:
    """What must stay the same, each under the name that a refusal gives it."""
    settings, plugins = context.settings, context.plugins
    facts = {**vars(inputs.options), **vars(settings), **more}
    facts |= {name: digest(getattr(settings, name)) for name in PATH_SETTINGS}
    facts["plugin_options"] = settings.moved(lambda _: Path()).plugin_options
    named = {f"--{name.replace('_', '-')}": repr(value) for name, value in facts.items()}
    hooks = ("rule_packs", "lexicons", "models")
    bundled = [
        p for h in hooks for p in plugins.gather(h, lang=settings.lang) if isinstance(p, Path)
    ]
    points = entry_points(group="rulekit")
    installed = {dist: dist.version for dist in {point.dist for point in points} if dist}
    versions = {f"{point.name} {point.dist and installed[point.dist]}" for point in points}
    return (
        named
        | {
            option: digest([path])
            for option, path in plugin_paths(context, downloads=False).items()
        }
        | downloaded(context)
        | {
            "the input": digest(inputs.files) if inputs.repeatable else "a pipe",
            "a bundled rule, lexicon or model": digest(bundled),
            "rulekit or a plugin": ", ".join([*sorted(versions), code_of(plugins.loaded.values())]),
        }
    )
