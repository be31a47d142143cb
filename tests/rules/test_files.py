import jsonschema
import pytest
import yaml

import rulekit
from rulekit.rules.schema import rule_schema
from rulekit.tools.testing import check


def rule(match="A [upos=NOUN]", rest="emit: {aspect: A}"):
    lines = "".join(f"      {line}\n" for line in match.split("\n"))
    return f"rules:\n  - id: mine\n    match: |\n{lines}    {rest}\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (rule("O [upos=VERB]\nO -[dobj]-> A"), ":5:11: unknown relation 'dobj': use 'obj'"),
        (rule("A [upos=NUON]"), ":4:15: unknown tag 'NUON': use 'NOUN'"),
        (rule("A [lema=x]"), ":4:10: unknown field or feature 'lema': use 'lemma'"),
        (rule("A [lemma in @opinons]"), ":4:10: unknown lexicon 'opinons': use 'opinions'"),
        (rule("A [frist()]"), "unknown predicate 'frist': use 'first'"),
        (rule("A [upos=NOUN"), r":4:9: this \[ is never closed"),
        (rule("A\nwithout { A -> B\nA [upos=X]"), ":5:15: this { is never closed"),
        (rule('A [form="x]\nA -> B'), ':4:15: this " is never closed'),
        (rule(rest="emit: {aspect: A\n    doc: x\n    tests: []"), ":5:11: .* is not closed"),
        (rule(rest='doc: "open\n    emit: {aspect: A}'), ":5:10: .* is not closed"),
        (rule("subject(A)"), ":4:7: unknown pattern 'subject'"),
        ("patterns:\n  p(A, B): A -> B\n" + rule("p(A)"), "'p' takes 2 name"),
        ("patterns:\n  p(A): p(A)\n" + rule("p(A)"), "unknown pattern 'p'"),
        (rule(rest="emit: {aspect: A, kind: evnt}"), "use 'event'"),
        (rule(rest="emit: {aspect: A, fields: {topic: x}}"), "has a field 'topic' already"),
        (rule(rest="set: {aspect: A}"), "needs something to set"),
        (rule("A [form=/(/]"), "bad regular expression"),
        (rule(rest="emitt: {aspect: A}"), ":5:5: unknown key 'emitt': use 'emit'"),
        (rule(rest="emit: {aspect: B}"), ":5:20: unknown name 'B'"),
        (rule("O\nwithout { O -> A }"), "unknown name 'A'"),
        (rule(rest="doc: nothing"), "needs 'emit'"),
        (rule("A\nwithout { A [lemma in @aspects] }", "learn: {aspects: A}"), "@aspects.listed"),
        (rule() + rule().removeprefix("rules:\n"), "the id 'mine' is taken"),
        (rule(rest="emit: {aspect: A}\n\ttests: []"), "spaces, not tabs"),
        ("format: 2\n" + rule(), "format 2, and this rulekit reads format 1"),
        ("", "empty"),
    ],
)
def test_a_fault_is_named_with_its_place(write, source, message):
    with pytest.raises(rulekit.RulekitError, match=message) as caught:
        check(write("mine.yaml", source))
    assert "mine.yaml:" in str(caught.value)


def test_a_rule_file_is_data(write, tmp_path):
    made = tmp_path / "made"
    source = rule(rest="emit: {aspect: A}\n    tests: [{text: no, expect: [[no, on]]}]")
    source += f"    doc: !!python/name:os.mkdir {made}\n"
    (loaded,) = check(write("mine.yaml", source)).rules
    assert (loaded.examples[0].text, loaded.examples[0].expect[0][:2]) == ("no", ("no", "on"))
    assert loaded.doc == str(made)
    assert not made.exists()


def test_check_says_which_rules_a_run_would_skip(write):
    file = write("mine.yaml", rule("A [bilstm.aspect > 0.8]"))
    assert check(file).skipped == []
    assert "'mine' is skipped" in str(check(file, preset="rules"))


def test_the_schema_takes_the_bundled_files_and_refuses_a_wrong_key(root):
    for file in (root / "rules").rglob("*.yaml"):
        jsonschema.validate(yaml.safe_load(file.read_text()), rule_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(rule(rest="emitt: {aspect: A}")), rule_schema())
