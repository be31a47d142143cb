"""No command destroys a file, and none ends in a traceback when it cannot write."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rulekit
from rulekit import RulekitError
from rulekit.files.outputs import writing
from rulekit.models import Model
from rulekit.training.folders import training_into

LEXICON = "term\tpolarity\nblue\tnegative\n"


@pytest.fixture
def reviews(write):
    return write("in.txt", "The lid is flimsy.\n")


def extract(*arguments, **options):
    return rulekit.extract(*arguments, **{"preset": "rules", "workers": 1} | options)


@pytest.mark.parametrize("whole_folder", [False, True])
@pytest.mark.parametrize("setting", ["lexicon", "rules", "only_rules"])
def test_an_output_is_none_of_the_files_that_settings_name(
    reviews, write, root, setting, whole_folder
):
    name, content = "words.tsv", LEXICON
    if setting != "lexicon":
        name, content = "mine.yaml", (root / "examples/my-rules.yaml").read_text("utf-8")
    file = write(f"mine/{name}", content)
    named = {setting: file.parent if whole_folder else file}
    with pytest.raises(RulekitError, match=f"also an input, through --{setting[:4]}"):
        extract(reviews, file, output_format="jsonl", **named)
    assert file.read_text("utf-8") == content


def test_a_result_may_lie_beside_a_lexicon(reviews, write):
    folder = write("mine/words.tsv", LEXICON).parent
    assert extract(reviews, write("mine/out.jsonl", "old"), lexicon=folder).rows == 1


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name(reviews, tmp_path, link):
    link(reviews, tmp_path / "out.jsonl")
    with pytest.raises(RulekitError, match="also an input"):
        extract(reviews, tmp_path / "out.jsonl")


def test_redirected_streams_are_not_the_input(write, monkeypatch):
    file = write("in.jsonl", '{"text": "Great lamp."}\n')
    with file.open() as given, file.open("a") as appended:
        monkeypatch.setattr(sys, "stdin", given)
        with pytest.raises(RulekitError, match="also an input"):
            extract("-", file)
        monkeypatch.setattr(sys, "stdout", appended)
        with pytest.raises(RulekitError, match="standard output is also an input"):
            extract(file)
    assert file.read_text() == '{"text": "Great lamp."}\n'


def test_an_empty_input_leaves_an_earlier_result(write, tmp_path):
    empty, earlier = write("in.csv", "id,text\n"), write("out.csv", "earlier")
    with pytest.raises(RulekitError, match="no rows"):
        extract(empty, earlier)
    assert (earlier.read_text(), set(tmp_path.iterdir())) == ("earlier", {empty, earlier})
    assert extract(empty, tmp_path / "new.csv").rows == 0


def test_a_descriptor_is_written_on_from_where_it_stands(reviews, write, tmp_path):
    log = write("log", "before\n")
    with log.open("a") as stream:
        (tmp_path / "stdout").symlink_to(f"/dev/fd/{stream.fileno()}")
        extract(reviews, tmp_path / "stdout", output_format="jsonl")
        stream.write("after\n")
    first, record, last = log.read_text().splitlines()
    assert (first, json.loads(record)["text"], last) == ("before", "The lid is flimsy.", "after")


def test_a_failed_write_leaves_the_file_and_nothing_else(write, tmp_path):
    file = write("out.html", "earlier")
    with pytest.raises(KeyError), writing(file) as stream:
        stream.write(b"half")
        raise KeyError
    assert (file.read_text(), list(tmp_path.iterdir())) == ("earlier", [file])


@pytest.mark.parametrize("manifest", ['{"name": "my app"}', "[]", "{", '{"format": "pdf"}'])
def test_training_replaces_only_a_model(write, manifest):
    file = write("app/manifest.json", manifest)
    with pytest.raises(RulekitError, match="not a model"), training_into(file.parent):
        pass
    assert (file.read_text(), list(file.parent.iterdir())) == (manifest, [file])


def test_training_does_not_replace_a_model_that_it_builds_on(reviews, tmp_path):
    from click.testing import CliRunner

    from rulekit.cli.training import train

    Model(tmp_path, "parser", "en").save()
    arguments = ["fusion", reviews, "--model", tmp_path, "-o", tmp_path]
    assert "another kind ('parser')" in str(
        CliRunner().invoke(train, map(str, arguments)).exception
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "arguments",
    ["--help", "schema"]
    + [
        f"extract in.txt --preset rules --output-format {name}"
        for name in "jsonl table xlsx parquet".split()
    ],
)
def test_a_full_disk_on_standard_output_gets_one_message(reviews, arguments):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "rulekit", *arguments.split()],
            cwd=reviews.parent,
            env=os.environ | {"PYTHONUNBUFFERED": ""},
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert "Exception" not in done.stderr and "Traceback" not in done.stderr
    assert done.returncode == 1
    assert done.stderr.endswith("No space left on device.\n")
