"""Bring the generated parts of the docs up to date: python docs/generate.py"""

import ast
import inspect
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import rulekit
from rulekit import api, graph, hooks, records, testing
from rulekit.api import files
from rulekit.pipeline.plugins import HOOKS
from rulekit.tools.scaffold import EXAMPLE

DOCS = Path(__file__).parent
_FENCES = {".py": "py", ".yaml": "yaml"}


def _named(module: object, names: str) -> list[Any]:
    return [getattr(module, name) for name in names.split()]


_SECTIONS = {
    "Hooks": [getattr(hooks, name) for name in HOOKS],
    "`rulekit`": _named(
        rulekit,
        "load extract parse learn evaluate group compare report read_reviews read_results schema "
        "train_fusion Pipeline Stage Parser Context Field PathSetting Settings RulekitError",
    ),
    "`rulekit.records`": _named(records, "Review Result Opinion Comparison Phrase Sentiment"),
    "`rulekit.graph`": _named(
        graph, "Graph Word Span Link Finding Relation Scores Vectors Label Ratings Rating Evidence"
    ),
    "`rulekit.api.files`": [files.ReadOptions, files.Writer],
    "`rulekit.testing`": [testing.check_stage, testing.graph_from_conllu],
}


def _call(thing: Any) -> str:
    if isinstance(thing, type) and not hasattr(thing, "__match_args__"):
        return str(thing.__name__)
    parameters = inspect.signature(thing).parameters.values()
    stars = {inspect.Parameter.VAR_KEYWORD: "**", inspect.Parameter.VAR_POSITIONAL: "*"}
    names = (stars.get(p.kind, "") + p.name + "=…" * (p.default is not p.empty) for p in parameters)  # type: ignore[call-overload]
    return f"{thing.__name__}({', '.join(name for name in names if name != 'self')})"


def _described(thing: Any) -> Iterator[str]:
    def text(item: Any) -> str:
        return inspect.cleandoc(item.__doc__ or "").replace("``", "`")

    yield f"### `{_call(thing)}`\n\n{text(thing)}"
    if thing in _SECTIONS["Hooks"]:
        signature = str(inspect.signature(thing)).replace("'", "")
        yield f"```py\ndef {thing.__name__}{signature}: ...\n```"
    members = []
    for name, member in vars(thing).items() if isinstance(thing, type) else ():
        function = getattr(
            member, "fget", getattr(member, "func", getattr(member, "__func__", member))
        )
        if (
            inspect.isfunction(function)
            and function.__doc__
            and (name[0] != "_" or name == "__call__")
        ):
            shown = _call(function) if function is member else name
            members.append(f"- `{shown}`: {' '.join(text(function).split())}")
    if members:
        yield "\n".join(members)


def _api() -> str:
    """The names in each module of the API, from its source, so that torch need not be loaded."""
    rows = ["| Module | Job | Names |", "|---|---|---|"]
    for module in pkgutil.iter_modules(api.__path__):
        tree = ast.parse(Path(api.__path__[0], f"{module.name}.py").read_text("utf-8"))
        imports = (node for node in tree.body if isinstance(node, ast.ImportFrom))
        names = sorted((n.asname or n.name for node in imports for n in node.names), key=str.lower)
        job = " ".join((ast.get_docstring(tree) or "").replace("``", "`").split())
        rows.append(f"| `{module.name}` | {job} | {', '.join(f'`{name}`' for name in names)} |")
    return "\n".join(rows)


def pages() -> dict[Path, str]:
    """What each generated page should hold."""

    def included(match: re.Match[str]) -> str:
        file = EXAMPLE / match[1]
        code = f"```{_FENCES[file.suffix]}\n{file.read_text('utf-8')}```"
        return f"<!-- include {match[1]} -->\n`{match[1]}`:\n\n{code}\n<!-- end -->"

    parts = ["# Reference", "`python docs/generate.py` writes this page from the docstrings."]
    for title, things in _SECTIONS.items():
        parts += [f"## {title}", *(part for thing in things for part in _described(thing))]
    parts += ["## `rulekit.api`", "`help()` shows the docstring of each of these names.", _api()]
    tutorial = (DOCS / "plugins.md").read_text("utf-8")
    return {
        DOCS / "reference.md": "\n\n".join(parts) + "\n",
        DOCS / "plugins.md": re.sub(
            r"(?s)<!-- include (\S+) -->.*?<!-- end -->", included, tutorial
        ),
    }


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content, "utf-8")
