"""What a rule can say, from the file to the record."""

import logging
import re

import pytest

import rulekit
from rulekit.graph.conllu import graph_from_conllu
from rulekit.tools.comparing import score
from rulekit.tools.search import search
from rulekit.tools.testing import check, list_rules, run_tests


@pytest.fixture
def run(write, rules_pipeline):
    def run(source, text, lexicons=(), only=True, **settings):
        files = [write(name, content) for name, content in dict(lexicons).items()]
        if source:
            settings["only_rules" if only else "rules"] = write("mine.yaml", source)
        pipeline = rulekit.load(preset="rules", lexicon=files, **settings)
        graph = rules_pipeline.parser.parse([text])[0] if isinstance(text, str) else text
        result = pipeline(graph)
        assert result.error is None
        return [o for o in result.opinions if o.opinion]

    return run


def rule(match, action, more=""):
    return f"{more}rules:\n  - id: mine\n    match: '{match}'\n    {action}\n"


def spans(opinions):
    return [(o.aspect and o.aspect.text, o.opinion.text, o.polarity) for o in opinions]


def test_emit_describes_its_finding(run):
    action = (
        "emit: {aspect: A, opinion: O, polarity: negative, kind: event, topic: ink, other: true, "
        "fields: {team: supplies}}"
    )
    (found,) = run(rule("O [lemma=eat] -[obj]-> A", action), "The printer eats cartridges.")
    assert (found.kind, found.topic, found.other) == ("event", "ink", True)
    assert found.extra == {"team": "supplies"}


def test_set_describes_any_finding_and_leaves_its_polarity(run):
    action = "set: {aspect: A, topic: straps, other: true, fields: {team: leather}}"
    text = "The strap is flimsy. The lid is great."
    strap, lid = run(rule("A [lemma=strap]", action), text, only=False)
    assert (strap.polarity, strap.topic, strap.other) == ("negative", "straps", True)
    assert strap.extra == {"team": "leather"}
    assert ("rule", "mine") in strap.evidence
    assert (lid.other, lid.extra) == (False, {})


def test_a_lexicon_entry_gives_a_topic_and_a_kind(run):
    lexicons = {
        "words.tsv": "term\tpolarity\tkind\ttopic\nfizzle\tnegative\tevent\tsparks\n",
        "aspects.tsv": "term\ttopic\nlid\tlids\n",
    }
    fizzled, great = run("", "The motor fizzled. The lid is great.", lexicons)
    assert (fizzled.kind, fizzled.topic, great.topic) == ("event", "sparks", "lids")


def test_a_request_is_negative_however_it_is_put(run):
    source = rule("O [lemma=remove] -[obj]-> A", "emit: {aspect: A, opinion: O, kind: request}")
    found = run(source, "Please do not remove the timer. I hope you remove the banner.")
    assert [(o.polarity, o.kind) for o in found] == [("negative", "request")] * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The app logs me out.", [("app", "logs me out", "negative")]),
        ("The app never logs me out.", [("app", "never logs me out", "positive")]),
        ("It logs the account out.", [("account", "logs", "negative")]),
    ],
)
def test_a_rule_s_opinion_has_several_words(run, text, expected):
    match = (
        "O [lemma=log] -> P [lemma=out]; optional { O -[obj]-> A [upos=NOUN] }; "
        "optional { O -[nsubj]-> S [upos=NOUN] }"
    )
    source = rule(match, "emit: {aspect: A|S, opinion: [O, P], polarity: negative}")
    assert spans(run(source, text)) == expected


@pytest.mark.parametrize("term", ["fob ... off", "fob…off", "fob off"])
def test_a_lexicon_s_phrase_may_stand_apart(run, tree, term):
    graph = tree("They/PRON/2/nsubj fob/VERB/0/root me/PRON/2/obj off/ADP/2/compound:prt")
    found = run("", graph, {"words.tsv": f"term\tpolarity\n{term}\tnegative\n"})
    assert spans(found) == [(None, "fob me off", "negative")]


def test_an_idiom_s_words_are_not_its_aspect(write, triplets):
    lexicon = write("words.tsv", "term\tpolarity\ngive up the ghost\tnegative\n")
    result = rulekit.load(preset="rules", lexicon=lexicon)("The motor gave up the ghost.")
    assert triplets(result) == [("motor", "gave up the ghost", "negative")]


def test_a_pattern_reaches_what_a_pronoun_stands_for(run):
    match = "O [lemma=crack] -[nsubj antecedent]-> A"
    source = rule(match, "emit: {aspect: A, opinion: O}")
    text = "The lid came with two cups. It cracked. I got new mugs and a tray, and they cracked."
    assert [o.aspect.text for o in run(source, text)] == ["lid", "mugs"]


@pytest.mark.parametrize("path", ["O -[previous obj]-> A", "A [lemma=lamp] -[<obj <previous]-> O"])
def test_a_pattern_reaches_the_sentence_before(run, path):
    source = rule(f"O [lemma=awful]; {path}", "emit: {aspect: A, opinion: O}")
    assert spans(run(source, "Awful. I bought a lamp. Awful.")) == [("lamp", "Awful", "negative")]


def test_rules_share_named_patterns(run):
    shared = (
        "patterns:\n  noun(N): N [upos=NOUN]\n"
        "  subject(V, N): V -[nsubj]-> N -[det]-> O; noun(N); without { V -[obj]-> O2 }\n"
    )
    source = rule("O [lemma=melt]; subject(O, A)", "emit: {aspect: A, opinion: O}", shared)
    found = run(source, "The handle melted. The stove melted the spoon. It melted.")
    assert [o.aspect.text for o in found] == ["handle"]


GERMAN = """\
1 Die    der     DET  _ PronType=Art 2 det _ _
2 App    App     NOUN _ _ 3 nsubj _ _
3 stürzt stürzen VERB _ _ 0 root _ _
4 nie    nie     ADV  _ PronType=Neg 3 advmod _ _
5 ab     ab      ADP  _ _ 3 compound:prt _ _
"""


def test_a_separable_verb_is_found_by_its_dictionary_form(run):
    graph = graph_from_conllu(GERMAN, "test")
    source = rule("O [lemma=abstürzen] -[nsubj]-> A", "emit: {aspect: A, opinion: O}")
    lexicon = {"opinions.tsv": "term\tpolarity\nabstürzen\tnegative\n"}
    found = run(source, graph, lexicon, lang="de")
    assert spans(found) == [("App", "stürzt nie ab", "positive")]


def test_an_english_particle_does_not_join_its_verb(run):
    assert run(rule("O [lemma=upset]", "emit: {opinion: O}"), "I set it up.") == []
    assert run(rule('O [lemma="set up"]', "emit: {opinion: O}"), "I set it up.")


def test_a_negative_determiner_needs_no_list_and_missing_lists_are_named(run, tree, caplog):
    graph = tree("Keine/DET/3/det/PronType=Neg gute/ADJ/3/amod Kamera/NOUN/0/root")
    lexicons = {"opinions.tsv": "term\tpolarity\ngute\tpositive\n", "excess.tsv": "term\nzu\n"}
    assert spans(run("", graph, lexicons, lang="sv")) == [("Kamera", "Keine gute", "negative")]
    assert "negators.tsv" in caplog.text
    assert "excess.tsv" not in caplog.text


@pytest.mark.parametrize(
    ("match", "warning"),
    [
        ("A [Number=Singular]", "use 'Sing'"),
        ("O -[nsubj:pas]-> A", "use 'nsubj:pass'"),
        ("A [lemma=add|upos=ADJ]", "',' parts tests"),
        ("A [upos=NOUN]; A [upos=ADJ]", "both upos=NOUN and upos=ADJ"),
        ("O -[obj]-> A [deprel=nsubj]", "both deprel=nsubj and the edge obj"),
        ("O -[obj]-> A; B -> A", "one head"),
        ("O << A << O", "both sides"),
        ("O -[root]-> A", "no edge leads to a root"),
        ('A [form="battery life"]', "several words"),
        ("A [Tense, !Tense]", "both Tense and !Tense"),
    ],
)
def test_a_pattern_that_can_never_match_is_warned_of(write, match, warning):
    said = str(check(write("mine.yaml", rule(match, "emit: {aspect: A}"))))
    assert "mine.yaml:3:" in said
    assert warning in said
    assert said.endswith("1 warning(s).")


def test_such_a_pattern_still_loads_and_no_bundled_one_is_doubted(run, root, caplog):
    assert run(rule("A [Number=Singular]", "emit: {aspect: A}"), "A lid.") == []
    assert "can never match" in caplog.text
    checked = check(root / "rules")
    assert checked.doubts == checked.replacing == []


def test_replacing_a_bundled_rule_is_reported_and_listed(write, caplog):
    file = write("mine.yaml", rule("A [upos=X]", "emit: {aspect: A}").replace("mine", "R11"))
    with caplog.at_level(logging.INFO, "rulekit"):
        rulekit.load(preset="rules", rules=file)
    assert "replaces the bundled rule(s) 'R11'" in caplog.text
    assert "'R11'" in str(check(file))
    rows = [(rule.id, state) for rule, state in list_rules(rules=file, disable_rule="R12")]
    assert {("R11", "replaced"), ("R11", "replacing"), ("R12", "disabled")} < set(rows)
    assert ("R13", "bundled") in rows


def test_a_test_can_expect_a_kind_and_a_topic(write):
    tests = "".join(
        f"\n      - {{text: It melted., expect: [[null, melted, {{kind: event, topic: {t}}}]]}}"
        for t in ("heat", "cold")
    )
    action = f"emit: {{opinion: O, kind: event, topic: heat}}\n    tests:{tests}"
    right, wrong = run_tests(write("mine.yaml", rule("O [lemma=melt]", action)), preset="rules")
    assert (right.passed, wrong.passed) == (True, False)
    assert "topic: heat" in str(wrong)


def test_the_reference_s_rules_pass_their_tests(root, write):
    page = (root / "docs/rule-language.md").read_text(encoding="utf-8")
    blocks = [b for b in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL) if "rules:" in b]
    files = [write(f"{number}.yaml", block) for number, block in enumerate(blocks)]
    outcomes = list(run_tests(files, preset="rules"))
    assert len(outcomes) == len(blocks) == 3
    assert [str(outcome) for outcome in outcomes if not outcome.passed] == []


def test_a_search_does_not_take_another_review_for_the_sentence_before(write):
    file = write("reviews.csv", "text\nI bought a lamp.\nAwful.\nI bought a fan. Awful.\n")
    found = search("O [lemma=awful] -[previous obj]-> A", file, preset="rules", workers=1)
    assert [hit.marked() for hit in found.hits] == ["I bought a [A fan]. [O Awful]."]


def test_a_neutral_mention_is_not_right_for_a_complaint(write):
    labels = write("labels.csv", "text,aspect,opinion,polarity\nThe lid hums.,lid,hums,negative\n")
    mention = write("mine.yaml", rule("A [lemma=lid]", "emit: {aspect: A}"))
    (row,) = score(labels, only_rules=mention, workers=1)
    assert (row.found, row.right) == (1, 0)
