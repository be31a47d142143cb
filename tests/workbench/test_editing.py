import pytest

from rulekit.rules.files import parse_rules
from rulekit.workbench.editing import add_rule, add_test


@pytest.mark.parametrize(
    "tests",
    [
        "",
        "  tests: []  # none yet\n",
        "  tests:\n  - text: |\n      A lid.\n    expect: []\n\n  # why\n",
        "  doc: >\n    Words\n    here.",
    ],
)
@pytest.mark.parametrize("after", ["", "\n- {id: b, match: A, emit: {aspect: A}}\n"])
def test_a_test_or_a_rule_is_added_to_any_layout(tests, after):
    source = f"rules:\n- id: a\n  match: A\n  emit: {{aspect: A}}\n{tests}{after}"
    before = parse_rules(source, "f")
    changed = add_test(source, "a", {"text": 'Say "no": #1', "expect": [["no", None, "neutral"]]})
    changed, name = add_rule(changed, ["A [lemma=x]"], {"aspect": "A"}, {"my-rule-1"})
    rules = parse_rules(changed, "f")
    assert [rule.id for rule in rules] == [
        *(rule.id for rule in before),
        "my-rule-2",
    ] and name == "my-rule-2"
    assert [test.text for test in rules[0].examples] == [
        *(t.text for t in before[0].examples),
        'Say "no": #1',
    ]
    assert (rules[0].doc, changed.count("# ")) == (before[0].doc, source.count("# "))
