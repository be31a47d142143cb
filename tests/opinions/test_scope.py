"""Negation, and the scope rules as rules: they can be disabled, replaced and added to."""

import pytest

import rulekit
from rulekit.tools.testing import check, run_tests


def polarities(result):
    assert result.error is None
    return {opinion.polarity for opinion in result.opinions if opinion.opinion}


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("The lid is neither sturdy nor pretty.", "negative"),
        ("The staff could not be friendlier.", "positive"),
        ("I can't recommend this kettle enough.", "positive"),
        ("The motor doesn't run smoothly.", "negative"),
        ("I didn't return the excellent charger.", "positive"),
        ("The handle is less comfortable.", "negative"),
        ("The room should have been cleaner.", "negative"),
        ("The fan could be less noisy.", "negative"),
        ("The hinge never squeaks.", "positive"),
        ("The fan is not too loud.", "positive"),
        ("Is the strap sturdy and comfortable?", None),
        ("I hope the strap is sturdy.", None),
        ("I hope it lasts, and the strap is sturdy.", "positive"),
    ],
)
def test_scope(rules_pipeline, text, polarity):
    assert polarities(rules_pipeline(text)) == {polarity} - {None}


@pytest.mark.parametrize(
    ("name", "text", "usual"),
    [
        ("scope.wish", "I wish the strap were sturdy.", {"negative"}),
        ("scope.wish", "The strap could be sturdier.", {"negative"}),
        ("scope.unasserted", "I hope the strap is sturdy.", set()),
        ("scope.excess", "The pillow is too soft.", {"negative"}),
        ("scope.less", "The seat is less comfortable.", {"negative"}),
        ("scope.exception", "The room was great except the bed.", {"positive", "negative"}),
    ],
)
def test_a_scope_rule_can_be_disabled(rules_pipeline, name, text, usual):
    result = rules_pipeline(text)
    assert polarities(result) == usual
    assert not usual or ("rule", name) in result.opinions[-1].evidence
    without = rulekit.load(preset="rules", disable_rule=name)
    assert polarities(without(result.graph)) == {"positive"}


def test_a_family_is_replaced_by_its_id_and_added_to_by_a_longer_one(write):
    def run(name):
        source = f"rules:\n- id: {name}\n  match: W [lemma=pray] -[ccomp]-> C\n  mark: {{clause: C, as: wished}}"
        pipeline = rulekit.load(preset="rules", rules=write("mine.yaml", source))
        return [polarities(pipeline(f"I {verb} the strap is sturdy.")) for verb in ("pray", "wish")]

    assert run("scope.wish") == [{"negative"}, {"positive"}]
    assert run("scope.wish/pray") == [{"negative"}, {"negative"}]


DOUBT = """rules:
- id: rumour
  match: C -[advmod]-> [lemma=supposedly]
  mark: {clause: C, as: unasserted}
  tests:
  - {text: The strap is supposedly sturdy., expect: []}
  - {text: The strap is sturdy., expect: [[strap, sturdy, positive]]}
"""


@pytest.mark.parametrize("preset", ["default", "learned"])
def test_a_users_mark_outranks_the_scorer(write, preset):
    pipeline = rulekit.load(preset=preset, rules=write("mine.yaml", DOUBT))
    assert polarities(pipeline("The strap is really sturdy.")) == {"positive"}
    assert polarities(pipeline("The strap is supposedly sturdy.")) == set()


def test_a_scope_rules_test_fails_when_the_rule_breaks(write):
    sources = DOUBT, DOUBT.replace("lemma=supposedly", "lemma=allegedly")
    passed = [[o.passed for o in run_tests(write("mine.yaml", s), preset="rules")] for s in sources]
    assert passed == [[True, True], [False, True]]


def test_only_rules_keeps_the_scope_rules(write, triplets):
    source = (
        "rules:\n- id: mine\n  match: O [upos=ADJ] -[nsubj]-> A\n  emit: {aspect: A, opinion: O}"
    )
    pipeline = rulekit.load(preset="rules", only_rules=write("mine.yaml", source))
    assert triplets(pipeline("I wish the lid were sturdy.")) == [("lid", "sturdy", "negative")]


@pytest.mark.parametrize(
    ("match", "action", "message"),
    [
        ("O []", "mark: {opinion: O, as: wish}", "4:26: unknown mark 'wish': use 'wished'"),
        ("O []", "mark: {aspect: O, as: wished}", "either an opinion or a clause"),
        ("O []", "mark: {opinion: O, as: wished}\n  emit: {opinion: O}", "does nothing else"),
        ("O [in scope.wished]", "mark: {opinion: O, as: excessive}", "none can test scope.wished"),
    ],
)
def test_a_faulty_scope_rule_is_refused(write, match, action, message):
    with pytest.raises(rulekit.RulekitError, match=message):
        check(write("mine.yaml", f"rules:\n- id: mine\n  match: {match}\n  {action}\n"))


@pytest.mark.parametrize("word, lemma", [("flimsier", "flimsy"), ("chewier", "chewy")])
def test_a_rare_comparative_is_tagged_as_one(pipeline, word, lemma):
    graph = pipeline(f"I wanted a {word} one.").graph
    assert (graph.degree(3), graph.lemma[3]) == ("Cmp", lemma)
