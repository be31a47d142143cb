import re
from pathlib import Path

import pytest

GUIDE = (Path(__file__).parents[2] / "docs/plugins.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", GUIDE, re.DOTALL)


def test_every_example_shows_its_output():
    assert len(EXAMPLES) == GUIDE.count("```python") >= 3


@pytest.mark.parametrize(("code", "shown"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_prints_what_the_guide_shows(code, shown, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {"__name__": "example"})
    assert capsys.readouterr().out == shown
