"""The order in which a polarity is decided, and the reasons for which a finding is dropped."""

from dataclasses import replace

import pytest

import rulekit
from rulekit.graph import Evidence, Link

COMPARED = "The strap is more expensive than the buckle."


def rules(*actions, match="O [lemma=expensive]"):
    items = (f"- id: mine{n}\n  match: {match}\n  {action}\n" for n, action in enumerate(actions))
    return "rules:\n" + "".join(items)


def said(result):
    assert result.error is None
    return [(f.polarity, f.basis) for f in result.graph.links["opinions"] if f.opinion]


class Scorer(rulekit.Stage):
    """Proposes the given links, whose spans are written as ``(start, stop)``."""

    name, provides = "mine", frozenset({"mine.candidates"})

    def __init__(self, *links):
        self.links = links

    def run(self, graphs):
        for graph in graphs:
            graph.links["mine.candidates"] = [
                replace(
                    x, aspect=x.aspect and graph.span(*x.aspect), opinion=graph.span(*x.opinion)
                )
                for x in self.links
            ]

    @rulekit.hookimpl
    def rulekit_stages(self):
        return [self]


def link(aspect, opinion, polarity, confidence=0.9, **more):
    return Link(
        aspect, opinion, (Evidence("model", "mine"),), polarity, confidence=confidence, **more
    )


@pytest.mark.parametrize("preset", ["default", "rules"])
def test_a_users_set_is_final(write, preset):
    mine = write("mine.yaml", rules("set: {opinion: O, polarity: positive}"))
    pipeline = rulekit.load(preset=preset, rules=mine)
    for text in (COMPARED, "The strap is not expensive.", "The strap is too expensive."):
        assert set(said(pipeline(text))) == {("positive", "set")}


def test_set_goes_before_the_users_rule_and_that_before_their_entry_and_a_comparison(write):
    entry = write("opinions.tsv", "expensive\tneutral")
    emit = "emit: {opinion: O, polarity: positive}"

    def decided(*actions, **settings):
        paths = [write("mine.yaml", rules(*actions))] if actions else []
        return set(said(rulekit.load(preset="rules", rules=paths, **settings)(COMPARED)))

    assert decided(lexicon=entry) == {("neutral", "user")}
    assert decided(emit, "set: {opinion: O, polarity: conflict}") == {("conflict", "set")}
    pair = rules(emit.replace("{", "{aspect: A, "), match="O [lemma=expensive] -[nsubj]-> A")
    pipeline = rulekit.load(preset="rules", rules=write("pair.yaml", pair), lexicon=entry)
    assert said(pipeline(COMPARED)) == [("positive", "user")]


def test_a_comparison_goes_before_the_lexicons_and_the_scorer():
    pipeline = rulekit.load(preset="rules", plugins=[Scorer(link((6, 7), (3, 4), "positive"))])
    found = said(pipeline("The Acme is sturdier than the Zed."))
    assert sorted(found) == [("negative", "comparison"), ("positive", "lexicons")]


@pytest.mark.parametrize("preset", ["default", "rules"])
def test_a_users_entry_obeys_hopes_conditions_wishes_and_negation(write, preset):
    entries = write("words/opinions.tsv", "chunky\tpositive"), write("words/aspects.tsv", "strap")
    pipeline = rulekit.load(preset=preset, lexicon=entries)
    assert said(pipeline("The strap is chunky.")) == [("positive", "user")]
    assert said(pipeline("The strap is not chunky.")) == [("negative", "user")]
    assert said(pipeline("I wish the strap were chunky.")) == [("negative", "user")]
    for text in ("I hope the strap is chunky.", "If the strap is chunky, I will tell you."):
        found = [(o.aspect.text, o.opinion, o.polarity) for o in pipeline(text).opinions]
        assert found == [("strap", None, "neutral")]


def test_an_excepted_aspect_never_keeps_the_sign_of_the_rest(pipeline):
    found = pipeline("The hotel was awful apart from the garden.").opinions
    assert {o.aspect.text: o.polarity for o in found} == {"hotel": "negative", "garden": "positive"}


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("My husband is happy.", "vetoed", ["general-word"]),
        ("It has a hard drive.", "vetoed", ["aspects.tsv:hard drive"]),
        ("The lid is sick.", "struck", ["opinions.tsv:sick"]),
        ("I hope the lid is good.", "unasserted", ["scope.unasserted"]),
        ("The design is angular.", "unread", []),
    ],
)
def test_each_drop_has_its_reason(write, text, status, cause):
    result = rulekit.load(preset="rules", lexicon=write("opinions.tsv", "sick\tnone"))(text)
    (pair,) = (f for f in result.graph.links["dropped"] if f.aspect and f.opinion)
    assert (pair.status, [item.name for item in pair.cause]) == (status, cause)


def test_every_candidate_ends_as_a_finding_that_is_reported_or_dropped(pipeline, reviews):
    for result in pipeline.pipe([*reviews(8), "If my wife is happy, the hard drive is too loud."]):
        links = result.graph.links
        findings = links["opinions"] + links["dropped"]
        assert len(findings) == len(result.graph.verdicts["verdicts"]) > len(result.opinions) > 0
        proposed = links["rules.candidates"] + links["bilstm.candidates"]
        assert {e for x in proposed for e in x.evidence} <= {
            e for f in findings for e in f.evidence
        }
        assert "reported" not in {finding.status for finding in links["dropped"]}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The lid is sturdy.", "judgement"),
        ("I wish the lid were sturdy.", "request"),
        ("The lid could be sturdier.", "request"),
        ("I asked about the warranty.", "mention"),
    ],
)
def test_a_finding_has_a_kind_without_a_scorer(rules_pipeline, text, kind):
    assert [opinion.kind for opinion in rules_pipeline(text).opinions] == [kind]


def test_a_scorers_kind_and_topic_are_kept_where_the_users_spans_stand(write):
    scorer = Scorer(
        link((1, 2), (2, 4), "negative", kind="event", topic="connectivity", other=True),
        link((1, 2), (2, 5), "positive", 0.6, kind="request", topic="price"),
    )
    mine = rules("emit: {aspect: A, opinion: O}", match="O [lemma=stop] -[nsubj]-> A")
    for paths, words in (([], "stopped connecting"), ([write("mine.yaml", mine)], "stopped")):
        pipeline = rulekit.load(preset="rules", plugins=[scorer], rules=paths)
        (found,) = pipeline("The wifi stopped connecting today.").opinions
        assert (found.opinion.text, found.polarity) == (words, "negative")
        assert (found.kind, found.topic, found.other) == ("event", "connectivity", True)


@pytest.mark.parametrize(
    ("text", "aspect", "opinion", "words"),
    [
        ("The app won't work.", (1, 2), (2, 5), "won't work"),
        ("The pump stopped working.", (1, 2), (2, 4), "stopped working"),
        ("It has no manual.", (3, 4), (2, 3), "no"),
        ("I got the lid. It never arrived.", (3, 4), (6, 8), "never arrived"),
    ],
)
def test_a_scorers_span_with_its_negator_is_not_negated_again(text, aspect, opinion, words):
    pipeline = rulekit.load(preset="rules", plugins=[Scorer(link(aspect, opinion, "negative"))])
    found = [(o.opinion.text, o.polarity) for o in pipeline(text).opinions if o.opinion]
    assert found == [(words, "negative")]
