import shutil

import pytest

import rulekit
from rulekit.graph import Evidence, Link
from rulekit.tools.comparing import diff, score
from rulekit.tools.explain import explain
from rulekit.tools.search import search
from rulekit.tools.testing import run_tests

CORPUS = "The printer eats cartridges.\nThe lid is flimsy. The strap is flimsy.\nThis lid is flimsy too.\n"


@pytest.fixture
def mine(root, tmp_path):
    return shutil.copy(root / "examples/my-rules.yaml", tmp_path)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The printer eats cartridges.", "A=cartridges, O=eats: in the output, negative"),
        (
            "The printer drinks the ink.",
            "'drinks' has lemma=drink, which fails lemma=eat|guzzle|devour",
        ),
        ("The printer eats quickly.", "O=eats has only these edges: -[nsubj]-> printer (NOUN)"),
        (
            "We ate the noodles.",
            "without { O -[nsubj]-> [lemma=I|we|you|he|she] }\n    it is there: []=We",
        ),
    ],
)
def test_explain_names_the_clause_that_failed_and_what_was_there(mine, text, wanted):
    shown = str(explain(text, "eats-supplies", rules=mine))
    assert wanted in shown
    assert "├─ nsubj: " in shown


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("My husband is happy.", "vetoed by general-word"),
        ("If the lid is good, fine.", "scope.unasserted"),
        ("The design is angular.", "no lexicon gives it"),
    ],
)
def test_explain_says_why_a_match_is_not_in_the_output(text, wanted):
    assert wanted in str(explain(text, "R11", preset="rules"))


def test_explain_says_what_decided_each_finding_and_what_a_scope_rule_marks():
    shown = str(explain("I wish the lid were sturdy.", "scope.wish", preset="rules"))
    assert "scope.wish/verb:\n  C=sturdy, W=wish: marks sturdy as wished" in shown
    assert "scope.wish/if-only: no match." in shown
    assert "[lid, sturdy]: in the output, negative by the lexicons and the grammar" in shown
    assert "[null, sturdy]: part of a fuller opinion" in shown


def test_a_test_that_passes_says_where_the_default_run_disagrees(write):
    source = """rules:
- id: pair
  match: O [upos=ADJ] -[nsubj]-> A
  emit: {aspect: A, opinion: O}
  tests:
  - {text: The lid is sturdy., expect: [[lid, sturdy, positive]]}
  - {text: The fan is noisy., expect: [[fan, noisy, negative]]}
  - {text: The Acme is cheaper than this one., expect: [[Acme, cheaper]]}
"""

    # This stands for a scorer that is sure of the opposite.
    class Contrary(rulekit.Stage):
        name, provides = "contrary", frozenset({"contrary.candidates"})

        def run(self, graphs):
            for graph in graphs:
                spans = graph.span(1, 2), graph.span(3, 4)
                link = Link(*spans, (Evidence("model", "contrary"),), "positive", binding=True)
                graph.links["contrary.candidates"] = [link]

        @rulekit.hookimpl
        def rulekit_stages(self):
            return [Contrary()]

    outcomes = list(run_tests(write("mine.yaml", source), plugins=[Contrary()]))
    assert [(o.passed, bool(o.disagreement)) for o in outcomes] == [
        (True, False),
        (True, True),
        (True, False),
    ]
    assert outcomes[1].disagreement.endswith(
        "expected: [[fan, noisy, negative]]\n  extract:  [[fan, noisy, positive]]"
    )


def test_search_gives_a_concordance_and_counts(write, cli):
    file = write("in.txt", CORPUS)
    found = search(
        "O [lemma=flimsy] -[nsubj]-> A [bilstm.aspect > 0.5]", file, count=["A"], limit=2
    )
    assert (found.matches, found.sentences, found.counts) == (3, 4, {("lid",): 2, ("strap",): 1})
    assert [(hit.id, hit.marked()) for hit in found.hits] == [
        ("2", "The [A lid] is [O flimsy]."),
        ("2", "The [A strap] is [O flimsy]."),
    ]
    assert search("O [in scope.excessive]", write("too.txt", "It is too loud.")).matches == 1
    assert search("A [in textblob.phrases]", file).matches == 3
    assert cli("rules", "search", "R11", file, "--count", "A").out.split()[:2] == ["2", "lid"]
    assert (
        "use 'bilstm.aspect'" in cli("rules", "search", "A [bilstm.aspct > 0]", file, status=1).err
    )


def test_only_new_text_is_parsed_until_the_cache_is_cleared(write, cli, counting):
    parsed = counting.parsed

    def run(pattern, text):
        return search(pattern, write("in.txt", text), parser="counting", plugins=[counting]).matches

    assert (run("A [lemma=lid]", CORPUS), run("A [lemma=strap]", CORPUS), len(parsed)) == (2, 1, 3)
    assert (run("A [lemma=lid]", CORPUS + "A lid."), parsed[3:]) == (3, ["A lid."])
    cli("rules", "cache", "--clear")
    assert (run("A [lemma=lid]", CORPUS), len(parsed)) == (2, 7)


def test_the_cache_keeps_to_its_cap_and_extract_keeps_none(write, cli, tmp_path, reviews):
    file = write("in.txt", "\n".join(reviews(600)))
    env = {"RULEKIT_CACHE_DIR": str(tmp_path / "cache"), "RULEKIT_CACHE_MB": "1"}
    rulekit_files = lambda: list((tmp_path / "cache").rglob("*"))  # noqa: E731
    cli("extract", write("one.txt", "Great lamp."), env=env)
    assert rulekit_files() == []
    cli("rules", "search", "R11", file, env=env)
    assert 0 < sum(f.stat().st_size for f in rulekit_files() if f.is_file()) < 1.5 * 2**20


def test_diff_lists_what_is_gained_and_lost(write, mine):
    veto = write("veto.yaml", "rules:\n- id: v\n  match: A [lemma=strap]\n  veto: {aspect: A}\n")
    changes = {
        (c.gained, c.finding.aspect.text, c.finding.opinion.text)
        for c in diff(write("in.txt", CORPUS), after=[mine, veto])
        if c.finding.aspect and c.finding.opinion
    }
    assert changes == {(True, "cartridges", "eats"), (False, "strap", "flimsy")}


def test_diff_lists_comparisons_too(write):
    veto = write(
        "veto.yaml", "rules:\n- id: v\n  match: C [form=beats]\n  veto: {comparing_word: C}\n"
    )
    changes = diff(write("in.txt", "The Bosch beats the Miele."), after=veto)
    lost = "- id 1 [Bosch, beats, Miele, null, better] winning-verb: The Bosch beats the Miele."
    assert lost in map(str, changes)


def test_score_gives_precision_and_unique_recall(write, mine):
    gold = "The printer eats cartridges .####[([3], [2], 'NEG')]\nThe cat eats fish .####[]\nThe lid is flimsy .####[([1], [3], 'NEG')]\n"
    rows = {row.rule: row for row in score(write("gold.txt", gold), rules=mine)}
    assert (rows["eats-supplies"].precision, rows["eats-supplies"].unique_recall) == (0.5, 0.5)
    assert (rows["R11"].precision, rows["R11"].recall, rows["R11"].unique_recall) == (1, 0.5, 0)


def test_a_failing_test_shows_the_tree(cli, mine, write, root):
    assert cli("rules", "test", mine).out == "3 passed, 0 failed\n"
    broken = write(
        "broken.yaml",
        (root / "examples/my-rules.yaml").read_text().replace("eats, negative", "eats, positive"),
    )
    shown = cli("rules", "test", broken, status=1).out
    assert "found:    [[cartridges, eats, negative]]" in shown
    assert "obj: cartridges" in shown


def test_the_pytest_plugin_runs_an_outside_pack(pytester, root):
    source = (root / "examples/my-rules.yaml").read_text()
    (pytester.mkdir("pack") / "rules.yaml").write_text(
        source.replace("expect: []", "expect: [[a, b]]")
    )
    pytester.makeini("[pytest]\nrulekit_rules = pack")
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*obj: noodles*"])
