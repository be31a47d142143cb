import importlib
import re
import sys

import pytest

import rulekit
from rulekit.batch.journal import Journal
from rulekit.parses.cache import Parses
from rulekit.pipeline.loading import make_context

SOURCE = """
import rulekit
from rulekit.graph import Graph, Word

TAG = "NOUN"


class Listed(rulekit.Parser):
    def __init__(self, context):
        self.file = context.options["slang"]["words"]

    def parse(self, texts):
        graphs = [Graph(text) for text in texts]
        for graph in graphs:
            lemma = self.file.read_text() if self.file else "none"
            graph.add_sentence([Word(graph.text, 0, len(graph.text), lemma, TAG, deprel="root")])
        return graphs


@rulekit.hookimpl
def rulekit_options():
    return {"words": rulekit.PathSetting("A file of slang words.")}


@rulekit.hookimpl
def rulekit_parsers():
    return {"listed": Listed}
"""
RUN = {"parser": "listed", "preset": "rules"}


@pytest.fixture(autouse=True)
def source(write, tmp_path, monkeypatch):
    """An installed plugin whose parser gives each text the lemma that stands in a file."""
    write("site/slang-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: slang\nVersion: 1\n")
    write("site/slang-1.dist-info/entry_points.txt", "[rulekit]\nslang = slang\n")
    file = write("site/slang/__init__.py", SOURCE)
    write("in.txt", "Lit")
    write("words.txt", "first")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    yield file
    sys.modules.pop("slang", None)


def edit(source):
    source.write_text(SOURCE.replace("NOUN", "PROPN"))
    importlib.reload(sys.modules["slang"])


def test_the_path_is_an_option_and_is_relative_to_the_config_file(cli, write, tmp_path):
    env = {"PYTHONPATH": str(tmp_path / "site")}
    write("conf/near.txt", "near")
    write("conf/a.toml", "[plugins.slang]\nwords = 'near.txt'")
    write("conf/b.toml", "slang-words = 'near.txt'")
    command = ("parse", "in.txt", "--parser", "listed", "--config")
    assert "\tLit\tnear\t" in cli(*command, "conf/a.toml", env=env).out
    assert "\tLit\tnear\t" in cli(*command, "conf/b.toml", env=env).out
    assert (
        "\tLit\tfirst\t" in cli(*command, "conf/a.toml", "--slang-words", "words.txt", env=env).out
    )


def test_a_wrong_path_or_name_is_refused_unless_the_plugin_is_off():
    with pytest.raises(rulekit.RulekitError, match=r"nowhere: no such file .* plugin 'slang'"):
        rulekit.load(slang_words="nowhere")
    with pytest.raises(rulekit.RulekitError, match="use 'slang_words'"):
        rulekit.load(slang_word="words.txt")
    assert (
        "slang" not in rulekit.load(slang_words="nowhere", disable_plugin="slang").context.options
    )


def test_the_file_is_never_overwritten(write):
    file = write("words.jsonl", "first")
    with pytest.raises(rulekit.RulekitError, match="through --slang-words"):
        rulekit.extract("in.txt", file, slang_words=file, **RUN)
    assert file.read_text() == "first"


def test_resuming_notices_an_edit_to_the_file_or_the_plugin(write, source, monkeypatch):
    def run(**more):
        return rulekit.extract("in.txt", "out.jsonl", slang_words="words.txt", **RUN, **more)

    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(Journal, "finish", None)
        run()
    write("words.txt", "other")
    with pytest.raises(rulekit.RulekitError, match="resume: --slang-words changed"):
        run(resume=True)
    write("words.txt", "first")
    edit(source)
    with pytest.raises(rulekit.RulekitError, match="resume: rulekit or a plugin changed"):
        run(resume=True)
    source.write_text(SOURCE)
    assert run(resume=True).rows == 1


def test_the_cache_notices_an_edit_to_the_file_or_the_parser(write, source):
    def parsed():
        (review,) = Parses(make_context(slang_words="words.txt", **RUN))([rulekit.Review("Lit")])
        return review.graph.lemma + review.graph.upos

    assert parsed() == ["first", "NOUN"]
    sys.modules["slang"].TAG = "unseen, as the parse is cached"
    assert parsed() == ["first", "NOUN"]
    edit(source)
    assert parsed() == ["first", "PROPN"]
    write("words.txt", "second")
    assert parsed() == ["second", "PROPN"]


def test_a_cluster_is_sent_the_file(tmp_path, monkeypatch):
    from distributed import LocalCluster

    from rulekit.batch.cluster import _Shipment

    def setup_elsewhere(self, worker, setup=_Shipment.setup):
        (tmp_path / "words.txt").unlink()  # as on a machine that never had it
        setup(self, worker)

    monkeypatch.setattr(_Shipment, "setup", setup_elsewhere)
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=1, processes=False, **local) as cluster:
        address = cluster.scheduler_address
        rulekit.parse(
            "in.txt", "o.conllu", parser="listed", slang_words="words.txt", cluster=address
        )
    assert "\tLit\tfirst\t" in (tmp_path / "o.conllu").read_text()


def test_the_core_names_no_bundled_parser(root):
    named = re.compile(r"compact|stanza[_-]dir|--parser stanza|[\"']stanza[\"']")
    assert [f.name for f in (root / "rulekit").rglob("*.py") if named.search(f.read_text())] == []
