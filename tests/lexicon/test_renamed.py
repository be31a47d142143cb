"""Lexicons, rules and models that were stored under the lexicons' earlier names."""

import rulekit
from rulekit.lexicon.names import RENAMED
from rulekit.tools.testing import check


def test_each_earlier_name_leads_to_a_bundled_lexicon_and_rules_may_use_it(root, write):
    files = {file.stem for file in (root / "lexicons/en").iterdir()}
    assert set(RENAMED.values()) <= files
    assert files.isdisjoint(RENAMED)
    rules = (f"- id: {n}\n  match: A [lemma in @{n}]\n  emit: {{aspect: A}}\n" for n in RENAMED)
    assert len(check(write("old.yaml", "rules:\n" + "".join(rules))).rules) == len(RENAMED)


def test_a_file_with_an_earlier_name_extends_the_bundled_lexicon(write, rules_pipeline, triplets):
    text = "I pray the strap is sturdy."
    pipeline = rulekit.load(preset="rules", lexicon=write("wishes.tsv", "term\npray\n"))
    assert triplets(rules_pipeline(text)) == [("strap", "sturdy", "positive")]
    assert triplets(pipeline(text)) == [("strap", "sturdy", "negative")]


def test_a_rule_reads_and_learns_under_an_earlier_name(write, triplets):
    source = """rules:
- id: learns
  match: A [lemma=deadline]
  learn: {yardsticks: A}
- id: reads
  match: A [lemma in @yardsticks]
  emit: {aspect: A}
"""
    pipeline = rulekit.load(preset="rules", only_rules=write("old.yaml", source))
    found = triplets(pipeline("The schedule has a deadline and a lid."))
    assert [aspect for aspect, _, _ in found] == ["schedule", "deadline"]


def test_a_models_frozen_lexicons_are_read_under_their_earlier_names(write, rules_pipeline):
    from rulekit_comparisons.patterns import Patterns

    source = "rules:\n- id: r\n  match: C [lemma in @rankings]\n  compare: {comparing_word: C}\n"
    write("model/features/rankings.tsv", "term\nuseful\n")
    write("model/features/degrees.tsv", "term\nmore\n")
    model = write("model/features/patterns.yaml", source).parent.parent
    graph = rules_pipeline("It is more useful.").graph
    (matched,) = Patterns(rules_pipeline.context, model).match(graph).values()
    assert [graph.text_of(relation.word) for relation in matched.relations] == ["more useful"]
