import io
import json
import logging

import jsonschema
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit
from rulekit import Field, Result, Stage, hookimpl
from rulekit.files.added import cell_of, value_of
from rulekit.files.terminal import TABLE
from rulekit.graph import Evidence, Link
from rulekit.graph.fields import FINDING_KEYS, REVIEW_KEYS
from rulekit.testing import check_stage

TEXTS = ["It came on Monday.", "The lid is awful. The strap is great!", "The fan is noisy."]
FIELDS = (
    Field("emotion", doc="What the reviewer feels."),
    Field("code"),
    Field("loud", bool),
    Field("weight", float),
    Field("tags", list),
    Field("words", int, "review"),
    Field("shape", dict, "review"),
)


class Writes(Stage):
    name, needs = "writes", ("opinions",)

    def __init__(self, fields, values):
        self.fields, self._values = fields, values
        self.provides = [field.name for field in fields] or ["emotion"]

    def run(self, graphs):
        for graph in graphs:
            graph.values |= self._values(graph, graph.links["opinions"])

    @hookimpl
    def rulekit_stages(self):
        return [self]


def feelings(graph, findings):
    return {
        "emotion": ["=anger" if f.polarity == "negative" else None for f in findings],
        "code": ["12"] * len(findings),
        "loud": [np.bool_(f.polarity == "positive") for f in findings],
        "weight": [np.float32(0.5)] * len(findings),
        "tags": [("a", 1)] * len(findings),
        "words": len(graph) + 2**40,
        "shape": {"sentences": len(graph.sentences)},
    }


@pytest.fixture(scope="module")
def settings():
    return {"preset": "rules", "plugins": [Writes(FIELDS, feelings)]}


@pytest.fixture(scope="module")
def feeling(settings):
    return rulekit.load(**settings)


def extras(results):
    return [(result.extra, [opinion.extra for opinion in result.opinions]) for result in results]


def test_a_stage_that_declares_fields_runs_and_fills_them(feeling):
    result = feeling(TEXTS[1])
    same = {"code": "12", "weight": 0.5, "tags": ["a", 1]}
    assert extras([result]) == [
        (
            {"words": 10 + 2**40, "shape": {"sentences": 2}},
            [{"emotion": "=anger", "loud": False, **same}, {"loud": True, **same}],
        )
    ]
    assert Result.from_dict(json.loads(result.to_json())) == result


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv.gz", "xlsx", "parquet"])
def test_fields_read_back_from_each_format_without_the_plugin(settings, feeling, write, suffix):
    file = write("in.jsonl", "\n".join(json.dumps({"text": t, "finding.code": "x"}) for t in TEXTS))
    output = file.with_name(f"out.{suffix}")
    rulekit.extract(file, output, keep="*", **settings)
    results = list(rulekit.read_results(output))
    assert extras(results) == extras(feeling.pipe(TEXTS))
    assert [result.fields for result in results] == [{"finding.code": "x"}] * 3


def test_fields_reach_conllu_the_terminal_and_frames(settings, feeling, write):
    file = write("in.txt", TEXTS[2])
    rulekit.extract(file, file.with_suffix(".conllu"), **settings)
    parse = file.with_suffix(".conllu").read_text()
    assert '"emotion": "=anger"' in parse and '# result.shape = {"sentences": 1}' in parse
    TABLE.write([feeling(TEXTS[2])], shown := io.BytesIO())
    assert b"=anger" in shown.getvalue() and b"words:" in shown.getvalue()
    frame = feeling.frame(pd.Series(TEXTS))
    assert frame["finding.code"].dropna().tolist() == ["12"] * 3
    assert frame["finding.loud"].dropna().tolist() == [False, True, False]
    assert frame["result.words"].dtype == "Int64"


def test_fields_reach_the_report(feeling, tmp_path):
    rulekit.report(list(feeling.pipe(TEXTS)), tmp_path / "out.json", by="emotion")
    assert "=anger" in (tmp_path / "out.json").read_text()


def test_the_schema_describes_and_checks_fields(settings, feeling):
    schema = rulekit.schema(**settings)
    of_finding = schema["$defs"]["opinion"]["properties"]
    assert of_finding["emotion"] == {"type": "string", "description": "What the reviewer feels."}
    assert of_finding.keys() - FINDING_KEYS == {"emotion", "code", "loud", "weight", "tags"}
    assert schema["properties"].keys() ^ REVIEW_KEYS == {"words", "shape", "conllu"}
    record, validator = feeling(TEXTS[1]).to_dict(), jsonschema.Draft202012Validator(schema)
    validator.validate(record)
    assert not validator.is_valid(record | {"words": "many"})
    assert record["opinions"][0].keys() >= FINDING_KEYS


def test_a_candidate_carries_a_field_to_its_finding():
    class Proposes(Writes):
        name, needs = "proposes", ("words",)

        def run(self, graphs):
            for graph in graphs:
                extra = (("emotion", "joy"), *[("stray", 1)] * ("!" in graph.text))
                by = (Evidence("model", "proposes"),)
                link = Link(None, graph.span(0, 1), by, "positive", 0.5, extra=extra)
                graph.links["proposes.candidates"] = [link]

    stage = Proposes([Field("emotion")], None)
    stage.provides = ["proposes.candidates"]
    pipeline = rulekit.load(preset="rules", plugins=[stage])
    assert extras([pipeline("Yippee")]) == [({}, [{"emotion": "joy"}])]
    assert "'stray', which no stage declares" in pipeline("Yippee!").error


def test_a_stage_that_nothing_reads_is_reported(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("rulekit"), "propagate", True)
    for preset in ("default", "rules", "learned"):
        rulekit.load(preset=preset)
    assert caplog.messages == []
    rulekit.load(plugins=[Writes((), feelings)])
    assert (
        "'writes' (of the plugin 'Writes') never runs, because nothing reads 'emotion'"
        in caplog.text
    )


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        (Field("n", int, "review"), "3", "'n' takes a value of type int, not '3'"),
        (Field("n", int, "review"), True, "'n' takes a value of type int, not True"),
        (Field("n", float, "review"), float("nan"), "not nan"),
        (Field("n", dict, "review"), {"a": object}, "'n' is not JSON"),
        (Field("n"), ["a", "b"], "a value for each finding"),
    ],
)
def test_a_wrong_value_is_an_error_of_its_row(tree, field, value, message):
    pipeline = rulekit.load(preset="rules", plugins=[Writes([field], lambda *_: {"n": value})])
    result = pipeline(tree("Great/ADJ/2/amod lid/NOUN/0/root"))
    assert message in result.error and not result.opinions


@pytest.mark.parametrize("wrong", [("polarity",), ("my field",), ("n", set), ("n", str, "word")])
def test_an_unfit_field_is_refused(wrong):
    with pytest.raises(rulekit.RulekitError, match="field"):
        Field(*wrong)


def test_stages_that_disagree_on_a_field_are_named():
    class Other(Writes):
        name = "other"

    other = Other([Field("emotion", int)], None)
    with pytest.raises(rulekit.RulekitError, match="'emotion' different types"):
        rulekit.load(plugins=[Writes(FIELDS, None), other])


def test_the_check_of_a_stage_covers_its_fields():
    assert check_stage(Writes(FIELDS, feelings), [TEXTS[2]], preset="rules")[0].values["code"] == [
        "12"
    ]
    with pytest.raises(AssertionError, match="takes a value of type int"):
        check_stage(Writes([Field("n", int, "review")], lambda *_: {"n": "3"}), preset="rules")


@given(
    st.text()
    | st.text('0123456789.,-e"[]{}TRUEtrue', max_size=5)
    | st.integers(-(2**63), 2**63)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.booleans()
    | st.lists(st.text(), max_size=2)
)
def test_any_value_comes_back_from_its_cell(value):
    back = value_of(str(cell_of(value)))
    assert (back, type(back)) == (value, type(value))
