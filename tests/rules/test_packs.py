import pytest

from rulekit.rules.files import read_rules
from rulekit.tools.testing import check, run_tests


@pytest.fixture(scope="module")
def outcomes(root):
    return list(run_tests(root / "rules"))


def test_every_bundled_rule_is_described_and_passes_its_tests(root, outcomes):
    assert [str(outcome) for outcome in outcomes if not outcome.passed] == []
    rules = read_rules(root / "rules")
    assert {outcome.rule.id for outcome in outcomes} == {rule.id for rule in rules if rule.doc}
    assert {f"R{n}" for n in (11, 12, 13, 21, 22, 31, 32, 33, 41, 42)} <= {r.id for r in rules}


def test_the_default_run_agrees_with_every_bundled_example(outcomes):
    assert all(outcome.usual for outcome in outcomes)
    assert [outcome.disagreement for outcome in outcomes if outcome.disagreement] == []


def test_a_copy_of_an_installed_file_is_that_pack_until_it_is_edited(root, write):
    source = (root / "rules/universal/double_propagation.yaml").read_text()
    assert check(write("copy.yaml", source)).replacing == []
    assert "'R11'" in check(write("copy.yaml", f"{source}# edited\n")).replacing[0]


@pytest.mark.parametrize(
    "name", ["double_propagation", "clauses", "reviews", "mentions", "scored", "events", "requests"]
)
def test_each_file_passes_alone_too(root, name):
    outcomes = list(run_tests(next((root / "rules").rglob(f"{name}.yaml"))))
    assert outcomes
    assert [str(outcome) for outcome in outcomes if not outcome.passed] == []
