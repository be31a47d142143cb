"""Events, requests, topics and rivals, through the default pipeline."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit


def said(result):
    return [opinion for opinion in result.opinions if opinion.opinion]


@pytest.mark.parametrize(
    ("text", "polarity", "kind", "topic"),
    [
        ("The heater quit after nine days.", "negative", "event", "reliability"),
        ("They charged my card twice.", "negative", "event", "billing"),
        ("Please add an export button.", "negative", "request", "features"),
        ("The receptionist was lovely.", "positive", "judgement", "service"),
    ],
)
def test_a_finding_has_a_kind_and_a_topic(pipeline, text, polarity, kind, topic):
    (finding,) = said(pipeline(text))
    assert (finding.polarity, finding.kind, finding.topic) == (polarity, kind, topic)
    assert not finding.other


def test_an_aspect_alone_is_a_mention(pipeline):
    (finding,) = pipeline("I plugged in the keyboard.").opinions
    assert (finding.aspect.text, finding.kind) == ("keyboard", "mention")


def test_an_aspect_may_lie_in_the_sentence_before(pipeline):
    result = pipeline("Then there is the battery. It drains in an hour.")
    assert [finding.aspect.text for finding in said(result)] == ["battery"]


def test_what_is_said_of_a_rival_is_left_out_of_the_sentiment(pipeline):
    result = pipeline("I used to have another brand and it was awful. This one is fine.")
    assert {(f.polarity, f.other) for f in said(result)} == {
        ("negative", True),
        ("positive", False),
    }
    assert result.sentiment.label == "positive"


@pytest.mark.parametrize("which", ["pipeline", "rules_pipeline"])
def test_one_point_is_one_finding(request, which):
    (finding,) = said(request.getfixturevalue(which)("The music works well."))
    assert (finding.aspect.text, finding.polarity) == ("music", "positive")


PARTS = ["the lid", "isn't", "won't", "can't", "close", "good", "too", "it's", "keeps", "leaking"]


@given(st.lists(st.sampled_from([*PARTS, "<br>", "<b>", "</b>"]), max_size=9).map(" ".join))
def test_no_span_crosses_a_tag_or_cuts_a_contraction(pipeline, text):
    result = pipeline(text)
    assert result.error is None
    for finding in result.opinions:
        for span in filter(None, (finding.aspect, finding.opinion)):
            assert "<" not in span.text
        if span := finding.opinion:
            assert not span.text.startswith("n't")
            assert not text[span.end :].startswith(("n't", "'s"))


def test_a_rule_can_test_the_scorers_kind_and_topic(write):
    veto = "match: O [in bilstm.kind.event, in bilstm.topic.billing]\n    veto: {opinion: O}"
    mine = rulekit.load(rules=write("mine.yaml", f"rules:\n  - id: not-ours\n    {veto}\n"))
    result = mine("They charged my card twice. The heater quit after nine days.")
    assert [finding.topic for finding in said(result)] == ["reliability"]
