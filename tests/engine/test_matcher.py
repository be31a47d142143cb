import re
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulekit.engine.matcher import Matcher
from rulekit.engine.view import View
from rulekit.graph import Evidence, Scores, Span
from rulekit.lexicon import Entry, Lexicons, Source
from rulekit.rules.patterns import RuleError
from rulekit.rules.syntax import parse_pattern

LEXICONS = Lexicons([Source("nice", "test", lambda: [Entry("fine"), Entry("top notch")])])
SENTENCE = "Lids/NOUN/6/nsubj:pass/Number=Plur and/CCONJ/3/cc cups/NOUN/1/conj are/AUX/6/cop very/ADV/6/advmod fine/ADJ/0/root"


def matches(pattern, graph):
    matcher = Matcher(parse_pattern(pattern), {"long": lambda g, w: len(g.form[w]) > 3})
    order = sorted(range(len(matcher.names)), key=matcher.names.__getitem__)
    return sorted(tuple(row[slot] for slot in order) for row in matcher.rows(View(graph, LEXICONS)))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("O [lemma in @nice] -[nsubj conj?]-> A", [(0, 5), (2, 5)]),
        ("O -[nsubj:outer]-> A", []),
        ("A <-[nsubj conj]- O", [(2, 5)]),
        ("A -[<conj <nsubj (cop|advmod)]-> B", [(2, 3), (2, 4)]),
        ("A [upos=ADJ] -[any any+]-> B", [(5, 1), (5, 2)]),
        ("A [upos=NOUN] < B", [(0, 1), (2, 3)]),
        ("A [upos=NOUN] << B [upos=NOUN]", [(0, 2)]),
        ("A [form=/l.*s/i, Number=Plur]", [(0,)]),
        ("A [form=/l.*s/]", []),
        ("A [upos!=NOUN|ADJ, form!=/a.*/]  # a comment", [(4,)]),
        ('A [lemma=LIDS|"cups", Number!=Plur]', [(2,)]),
        ("A -> B\nA.upos = B.upos", [(0, 2)]),
        ("A [upos=NOUN]\noptional { A -[cc]-> C }", [(0, -1), (2, 1)]),
        ("A [upos=NOUN]\nwithout {\n A -> B\n B [upos=NOUN]\n}", [(2,)]),
        ("A [upos=ADJ] -[^nsubj|cop]-> B", [(5, 4)]),
        ("A [upos=NOUN] -[<^nsubj]-> B", [(2, 0)]),
        ("A [upos=NOUN, !Number]", [(2,)]),
        ("A [Number]", [(0,)]),
        ("A [deprel=nsubj|nsubj:pass]", [(0,)]),
        ("A [upos=ADJ] -[(nsubj?)* conj]-> B", [(5, 2)]),
        ("A [upos=ADJ] -[cop|advmod <any nsubj]-> B", [(5, 0)]),
        (
            "A [upos=NOUN]\noptional { A -[cc]-> C }\nwithout { A -> []; without { C [upos!=X] } }",
            [(2, 1)],
        ),
        ("A -> []", [(0,), (2,), (5,)]),
        ("A [long(), x.score >= 0.5, not in x.spans]", [(5,)]),
    ],
)
def test_the_language(tree, pattern, expected):
    graph = tree(SENTENCE)
    graph.scores["x.score"] = Scores([0, 1, 0, 0, 0.7, 0.5], Evidence("model", "x"))
    graph.spans["x.spans"] = [Span(3, 5, 4)]
    assert matches(pattern, graph) == expected


def test_a_phrase_is_found_at_its_head(tree):
    assert matches(
        "A [lemma in @nice]", tree("top/ADJ/3/amod -/PUNCT/3/punct notch/NOUN/0/root")
    ) == [(2,)]


def test_a_repeated_path_ends_on_a_cycle_and_gives_each_binding_once(tree):
    graph = tree("a/X/3/conj b/X/1/conj c/X/2/conj")
    assert matches("A -[conj+]-> B", graph) == sorted(permutations(range(3), 2))


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("A << B << C << D << E << F", "too many ways"),
        ("A -[<any any]-> B -[<any any]-> C", "too many ways"),
        ("A [form=/(x+x+)+y|(x|xx)+\\1z/]", "too long"),
    ],
)
def test_no_pattern_hangs(tree, pattern, message):
    graph = tree(f"{'x' * 3000}/X/0/root " + "x/X/1/dep " * 120)
    with pytest.raises(RuleError, match=message):
        matches(pattern, graph)


# The brute-force matcher knows a path as a regular expression over the letters of its relations.
RELATIONS = {"obj": "o", "conj": "c", "amod": "a"}
relations = st.sampled_from(sorted(RELATIONS))
steps = st.tuples(
    st.lists(relations, min_size=1, max_size=2), st.sampled_from(["", "", "?", "*", "+"])
)
names = st.sampled_from("ABC")
clauses = st.one_of(
    st.tuples(
        st.just("tag"), names, st.sampled_from(["NOUN", "ADJ"]), st.sampled_from(["=", "!="])
    ),
    st.tuples(
        st.sampled_from(["down", "up"]), names, names, st.lists(steps, min_size=1, max_size=2)
    ),
    st.tuples(st.sampled_from(["<", "<<", "same"]), names, names, st.none()),
)
words = st.lists(
    st.tuples(st.sampled_from(["NOUN", "ADJ"]), st.integers(0, 9), relations),
    min_size=2,
    max_size=6,
)


def written(clause):
    kind, a, b, more = clause
    if kind == "tag":
        return f"{a} [upos{more}{b}]"
    if kind in ("down", "up"):
        path = " ".join("|".join(options) + repeat for options, repeat in more)
        return f"{a} -[{path}]-> {b}" if kind == "down" else f"{b} <-[{path}]- {a}"
    return f"{a}.deprel = {b}.deprel" if kind == "same" else f"{a} {kind} {b}"


def holds(clause, graph, bound):
    kind, a, b, more = clause
    if kind == "tag":
        return (graph.upos[bound[a]] == b) == (more == "=")
    a, b = bound[a], bound[b]
    if kind in ("down", "up"):
        letters = ""
        while b not in (a, -1):
            letters, b = RELATIONS[graph.deprel[b]] + letters, graph.head[b]
        path = "".join(
            f"[{''.join(map(RELATIONS.get, options))}]{repeat}" for options, repeat in more
        )
        return b == a and re.fullmatch(path, letters)
    return {"<": a + 1 == b, "<<": a < b, "same": graph.deprel[a] == graph.deprel[b]}[kind]


def extensions(group, graph, bound):
    used = {name for clause in group for name in clause[1 : 2 if clause[0] == "tag" else 3]}
    new = sorted(used - set(bound))
    for chosen in permutations(set(range(len(graph))) - set(bound.values()), len(new)):
        longer = bound | dict(zip(new, chosen, strict=True))
        if all(holds(clause, graph, longer) for clause in group):
            yield longer


@settings(max_examples=400)
@given(
    words, st.lists(clauses, min_size=1, max_size=3), st.lists(clauses, max_size=2), st.booleans()
)
def test_the_matcher_agrees_with_brute_force(tree, words, main, group, optional):
    graph = tree(
        " ".join(f"w/{tag}/{n and 1 + head % n}/{rel}" for n, (tag, head, rel) in enumerate(words))
    )
    lines = list(map(written, main))
    found = list(extensions(main, graph, {}))
    if group:
        lines.append(
            f"{'optional' if optional else 'without'} {{ {'; '.join(map(written, group))} }}"
        )
        inner = [(bound, list(extensions(group, graph, bound))) for bound in found]
        found = [bound for bound, more in inner if not more]
        found += [longer for _, more in inner for longer in more] if optional else []
    visible = sorted({n for c in main + group * optional for n in c[1 : 2 if c[0] == "tag" else 3]})
    expected = sorted(tuple(bound.get(name, -1) for name in visible) for bound in found)
    assert matches("\n".join(lines), graph) == expected
