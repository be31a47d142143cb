"""Indexes only save work: what is found with them is what is found without."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulekit.api.lexicons import Entry, Lexicons, Source
from rulekit.api.rules import Engine, View, read_rules
from rulekit.graph import Graph, Word
from rulekit.rules.syntax import parse_pattern

PARTS = ["up", "set", "well", "upset"]
spellings = st.sampled_from([*PARTS, "well-set", "set up"])
terms = st.builds(
    str.join,
    st.sampled_from([" ", " ... "]),
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=3),
)
words = st.lists(
    st.tuples(
        st.just(("-", "-")) | st.tuples(spellings, spellings),
        st.integers(0, 9),
        st.sampled_from(["obj", "compound:prt"]),
    ),
    min_size=1,
    max_size=5,
)
PATTERNS = [
    "A [lemma in @listed]",
    "A [lemma not in @listed]",
    "A [lemma=upset]",
    'A [lemma="set up"]',
    "A [form=WELL] -> B [lemma=up|set]",
    "A [form=set]; without { A -> [form=up] }",
    "A [form=set]; optional { A -> B [lemma in @listed] }",
]


def view_of(listed, words):
    graph = Graph("")
    graph.add_sentence(
        Word(form, 0, 0, lemma, "VERB", head=n and 1 + head % n, deprel=relation)
        for n, ((form, lemma), head, relation) in enumerate(words)
    )
    lists = {"listed": listed, "separable_prefixes": ["up"]}
    sources = (Source(name, "test", list(map(Entry, lists[name])).copy) for name in lists)
    return View(graph, Lexicons(sources))


@pytest.fixture(scope="module")
def engine(root):
    rule = read_rules(root / "examples/my-rules.yaml")[0]
    patterns = enumerate(map(parse_pattern, PATTERNS))
    return Engine([replace(rule, id=str(n), pattern=p, learn=()) for n, p in patterns], {})


@settings(max_examples=200)
@given(st.lists(terms, max_size=3), words)
def test_a_lexicon_finds_by_its_cues_what_it_finds_by_reading_every_word(listed, words):
    view = view_of(listed, words)
    assert view.terms["listed"] == view.lexicons.get("listed").find(view.graph, view.particle_verbs)


@settings(max_examples=200)
@given(st.lists(terms, max_size=3), words)
def test_no_rule_that_matches_is_passed_over(engine, listed, words):
    view = view_of(listed, words)
    each = [(rule, row) for rule in engine.rules for row in rule.matcher.rows(view)]
    assert [(match.compiled, match.row) for match in engine.matches(view)] == each
