import json
import os
import subprocess
import sys

import jsonschema
import networkx as nx
import pytest

import rulekit
from rulekit.graph import Evidence, Link, Scores, Span
from rulekit.testing import check_stage, graph_from_conllu
from rulekit.tools.scaffold import new_plugin

BY = Evidence("model", "mine")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new plugin, really built and installed into a folder of its own."""
    folder = tmp_path_factory.mktemp("plugin")
    package = new_plugin("Shop-Talk", folder)
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
    ]
    subprocess.run([*pip, "--target", folder / "site", package], check=True)
    return package, {"PYTHONPATH": str(folder / "site")}


def test_a_new_plugin_passes_its_own_tests(installed):
    package, env = installed
    done = subprocess.run(
        [sys.executable, "-m", "pytest"],
        cwd=package,
        env=os.environ | env,
        capture_output=True,
        text=True,
    )
    assert "4 passed" in done.stdout, done.stdout


def test_its_evidence_reaches_the_output_of_several_workers_with_its_settings(
    cli, installed, write, records
):
    _, env = installed
    write("rulekit.toml", "[plugins.shop_talk]\nconfidence = 0.99\n")
    file = write("in.txt", f"So goooood! The hinge is a paperweight.{' ' * 900}\n" * 100)
    opinions = [
        o
        for r in records(cli("extract", file, "--workers", "2", env=env).out)
        for o in r["opinions"]
    ]
    names = [{item["name"] for item in opinion["evidence"]} for opinion in opinions]
    assert [
        o["confidence"] for o, found in zip(opinions, names, strict=True) if "shop_talk" in found
    ] == [0.99] * 100
    junk = [o for o, found in zip(opinions, names, strict=True) if "shop_talk-junk" in found]
    assert [opinion["polarity"] for opinion in junk] == ["negative"] * 100
    listed = cli("plugins", "list", env=env).out
    assert "shop_talk (rulekit-shop-talk 0.1.0)\n  stages: shop_talk" in listed
    assert listed.index(". shop_talk (") < listed.index(". polarity (core)")
    write("rulekit.toml", "[plugins.shop_talk]\nenabled = false\n")
    assert "shop_talk" not in cli("extract", "-", stdin=b"So goooood!", env=env).out


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[plugins.shop_talk]\nconfidense = 1", "unknown setting 'confidense': use 'confidence'"),
        ("[plugins.shop_talk]\nconfidence = 'high'", "such as 0.9"),
        ("[plugins.shoptalk]\nconfidence = 1", "unknown plugin 'shoptalk': use 'shop_talk'"),
        ("[plugins.vader]\nenabled = 'no'", "true or false"),
    ],
)
def test_a_wrong_setting_is_an_error(cli, installed, write, table, message):
    write("rulekit.toml", table)
    assert message in cli("extract", "-", status=1, env=installed[1]).err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("import rulekit\n@rulekit.hookimpl\ndef rulekit_stage(): ...", "use 'rulekit_stages'"),
        ("def rulekit_stages(): ...", "lacks the decorator"),
        ("import rulekit\n@rulekit.hookimpl\ndef rulekit_stages(ctx): ...", "ctx"),
        ("import rulekit\n@rulekit.hookimpl\ndef rulekit_stages(): 1 / 0", "faulty.py:3"),
    ],
)
def test_a_broken_plugin_is_named_and_can_be_switched_off(cli, write, source, message):
    write("site/faulty-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: faulty\nVersion: 1\n")
    write("site/faulty-1.dist-info/entry_points.txt", "[rulekit]\nfaulty = faulty\n")
    env = {"PYTHONPATH": str(write("site/faulty.py", source).parent)}
    for command in (["extract", "-"], ["plugins", "list"]):
        error = cli(*command, status=1, env=env).err
        assert "the plugin 'faulty'" in error and message in error
    assert (
        "faulty 1, switched off"
        in cli("plugins", "list", "--disable-plugin", "faulty", env=env).out
    )


@pytest.mark.parametrize("name", ["3d", "../up", "vader"])
def test_an_unfit_name_makes_no_plugin(tmp_path, name):
    with pytest.raises(rulekit.RulekitError, match="name"):
        new_plugin(name, tmp_path)
    assert list(tmp_path.iterdir()) == []


def stage(write_layer):
    class Mine(rulekit.Stage):
        name, provides = "mine", {"mine.out"}

        def run(self, graphs):
            for graph in graphs:
                graph.spans["mine.out"] = []
                write_layer(graph, graphs)

    return Mine()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda g, _: g.spans["mine.out"].append(Span(0, len(g) + 1, 0)), "outside the words"),
        (lambda g, _: g.links.update(other=[]), "'other', which is not in its 'provides'"),
        (lambda g, _: g.spans.clear(), "does not write"),
        (lambda g, _: g.form.reverse(), "changes the text"),
        (lambda g, _: g.spans["mine.out"].append(Link(None, None, (BY,))), "neither end"),
        (
            lambda g, batch: (
                g.spans.clear() or g.scores.update({"mine.out": Scores([len(batch)] * len(g), BY)})
            ),
            "another batch",
        ),
    ],
)
def test_a_breach_of_the_stage_contract_is_caught(fault, message):
    graph = graph_from_conllu("1 Love love VERB _ _ 0 root _ _\n  2 it it PRON _ _ 1 obj _ _")
    with pytest.raises(AssertionError, match=message):
        check_stage(stage(fault), [graph])


@pytest.mark.parametrize(
    "name",
    [
        "bilstm",
        "comparatives",
        "comparisons",
        "rules",
        "scope",
        "strength",
        "polarity",
        "selection",
        "sentiment",
    ],
)
def test_the_bundled_stages_keep_the_contract(name):
    assert (
        len(check_stage(name, ["The Bosch isn't as loud as the Miele, and I love its lid."])) == 1
    )


def test_records_fit_their_schema(cli, root, records):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").out))
    found = records(cli("extract", root / "examples/shop.csv", "--keep", "stars").out)
    assert any(record["comparisons"] for record in found)
    assert [error.message for record in found for error in validator.iter_errors(record)] == []
    assert not validator.is_valid(found[0] | {"id": 1})


def test_a_graph_exports_to_graphml(pipeline, tmp_path):
    pipeline("The Bosch is quieter than the Miele.\x0b <&> I love the lid.").graph.to_graphml(
        tmp_path / "out.graphml"
    )
    graph = nx.read_graphml(tmp_path / "out.graphml")
    assert graph.nodes["1"]["form"] == "Bosch"
    assert {"dependency", "link", "subject", "object"} <= {
        kind for *_, kind in graph.edges(data="kind")
    }


def test_the_default_run_and_the_report_open_no_connection(root, tmp_path):
    code = f"""
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
import rulekit
rulekit.extract({str(root / "examples/shop.csv")!r}, "out.jsonl", keep="*")
rulekit.report("out.jsonl", "report.html")
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_a_missing_extra_names_its_install_command(cli, write):
    env = {
        "PYTHONPATH": str(
            write("site/sitecustomize.py", "import sys\nsys.modules['sklearn'] = None").parent
        )
    }
    assert (
        "pip install 'rulekit-opinions[train]'"
        in cli("train", "comparatives", "x", "-o", "m", status=1, env=env).err
    )
