import pytest

import rulekit
from rulekit import Review, Stage, hookimpl
from rulekit.files.formats import Writer
from rulekit.graph import Evidence, Scores


class Lengths(Stage):
    def __init__(self, name, needs=("words",), provides=None):
        self.name, self.needs, self.provides = name, needs, provides or [f"{name}.length"]

    def run(self, graphs):
        for graph in graphs:
            if "boom" in graph.form:
                raise ValueError("no booms")
            graph.scores[self.provides[0]] = Scores(
                list(map(len, graph.form)), Evidence("model", self.name)
            )


def plugin(**hooks):
    return type("Mine", (), {f"rulekit_{n}": staticmethod(hookimpl(f)) for n, f in hooks.items()})()


@pytest.fixture
def pack(write):
    return write(
        "pack.yaml", "rules:\n- id: long\n  match: A [b.length > 12]\n  emit: {aspect: A}\n"
    )


@pytest.mark.parametrize("step", [1, -1])
def test_stages_run_in_the_order_of_their_needs_and_only_if_drawn_on(pack, step):
    stages = [Lengths("b", ["z.length"]), Lengths("z"), Lengths("unused")][::step]
    pipeline = rulekit.load(rules=pack, plugins=[plugin(stages=lambda: stages)])
    names = [stage.name for stage in pipeline.stages]
    assert names.index("z") < names.index("b") < names.index("rules") < names.index("selection")
    assert "unused" not in names
    assert pipeline("An extraordinarily long word").opinions[0].aspect.text == "extraordinarily"


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ([Lengths("b", ["nobody.has"])], "'b' .of the plugin 'Mine'. needs 'nobody.has'"),
        (
            [Lengths("b", ["z.length"]), Lengths("z", ["b.length"])],
            "need each other: '.' .of the plugin 'Mine'. -> '.'",
        ),
        ([Lengths("b"), Lengths("c", provides=["b.length"])], "both provide"),
    ],
)
def test_stages_that_cannot_run_are_named(pack, stages, message):
    with pytest.raises(rulekit.RulekitError, match=message):
        rulekit.load(rules=pack, plugins=[plugin(stages=lambda: stages)])


def test_a_misnamed_hook_is_named():
    with pytest.raises(rulekit.RulekitError, match="rulekit_stage'"):
        rulekit.load(plugins=[plugin(stage=lambda: [Lengths("b")])])


def test_a_row_that_fails_gets_an_error_and_the_rest_go_on(pack):
    pipeline = rulekit.load(rules=pack, plugins=[plugin(stages=lambda: [Lengths("b")])])
    results = list(pipeline.pipe(["Great lamp.", "boom", "Awful cord."]))
    assert [(r.error, len(r.opinions)) for r in results] == [
        (None, 1),
        ("ValueError: no booms, in the stage 'b' (of the plugin 'Mine')", 0),
        (None, 1),
    ]


def test_one_plugin_adds_a_reader_writer_predicate_rule_pack_and_lexicon(write, tmp_path):
    rules = write(
        "p/pack.yaml",
        "rules:\n- id: shout\n  match: O [shouted(), lemma in @opinions]\n  emit: {opinion: O}\n",
    )
    words = write("p/opinions.tsv", "term\tscore\nzappy\t2\n")

    def read(file, options):
        return (Review(text) for text in file.read_text().split("|"))

    def names(results, stream):
        stream.write(
            " ".join(e.name for r in results for o in r.opinions for e in o.evidence).encode()
        )

    mine = plugin(
        readers=lambda: {".bars": read},
        writers=lambda: {".names": Writer(names)},
        predicates=lambda: {"shouted": lambda graph, word: graph.form[word].isupper()},
        rule_packs=lambda: [rules],
        lexicons=lambda: [words],
    )
    summary = rulekit.extract(
        write("in.bars", "So ZAPPY|It came."),
        tmp_path / "out.names",
        preset="rules",
        plugins=[mine],
    )
    assert summary.rows == 2
    assert {"shout", "opinions.tsv:zappy"} <= set((tmp_path / "out.names").read_text().split())
