import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from rulekit.cli.main import make_cli
from rulekit.pipeline.plugins import Plugins

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These serve until stopped, need a corpus, or install. Their own tests and .ci/run run them.
ELSEWHERE = re.compile(r"^(pip|git|dask|python recipes)|workbench|--cluster|\.conllu")


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def with_blocks(kind):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if blocks(p, kind)], ids=lambda p: p.name
    )


@pytest.fixture(autouse=True)
def examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


@with_blocks("console")
def test_the_console_examples_print_what_they_show(cli, page):
    for part in (
        part for block in blocks(page, "console") for part in block.split("$ rulekit ")[1:]
    ):
        command, _, shown = part.partition("\n")
        done = cli(*shlex.split(command), env={"COLUMNS": "100"})
        printed = " ".join((done.out + done.err).split())
        for line in shown.splitlines():
            # Confidences may differ in the last digit from one processor to another.
            parts = (re.escape(" ".join(p.split())) for p in re.split(r"\d\.\d+|\.\.\.", line))
            assert re.search(".*".join(parts), printed), (command, line, done.out)


@with_blocks("sh")
def test_the_shell_examples_run(page, tmp_path, tiny_encoder):
    script = [
        f'rulekit() {{ "{sys.executable}" -m rulekit "$@"; }}',
        f'pytest() {{ "{sys.executable}" -m pytest; }}',
    ]
    for line in (line for block in blocks(page, "sh") for line in block.splitlines()):
        if line.startswith("pip install -e") and page.name == "plugins.md":
            script.append(
                f'"{sys.executable}" -m pip install -q --no-deps --no-index --no-build-isolation --target "$PYTHONPATH" .'
            )
        elif not ELSEWHERE.search(line):
            downloads = line.startswith("rulekit train aspects") and "--embeddings" not in line
            script.append(line + f' --encoder "{tiny_encoder}"' * downloads)
        elif line.startswith("rulekit "):
            _, name, *arguments = shlex.split(line, comments=True)
            make_cli(Plugins()).commands[name].make_context(name, arguments)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run(
        ["bash", "-exc", "\n".join(script)], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert ("example-junk" in done.stdout) == (page.name == "plugins.md")


def test_the_python_examples_run(tmp_path):
    code = "\n".join(block for page in PAGES for block in blocks(page, "python"))
    assert "strap" in subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)


def test_the_generated_pages_are_current():
    for page, content in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert page.read_text("utf-8") == content, "run python docs/generate.py"


def test_every_link_leads_somewhere():
    for page in [*PAGES, *ROOT.glob("plugins/*/model/README.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
            assert anchor in [
                "",
                *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
            ], (page.name, anchor)


def leaves(command, path):
    if isinstance(command, click.Group):
        return [
            leaf for name, sub in command.commands.items() for leaf in leaves(sub, f"{path} {name}")
        ]
    return [(path, command)]


def test_every_commands_help_has_an_example_of_it():
    assert [
        path for path, command in leaves(make_cli(Plugins()), "rulekit") if path not in command.help
    ] == []


def test_the_shell_completes_commands_and_options(cli):
    env = {
        "_RULEKIT_COMPLETE": "bash_complete",
        "COMP_WORDS": "rulekit train sentiment --label",
        "COMP_CWORD": "3",
    }
    assert cli(env=env).out.split() == ["plain,--label-column"]
