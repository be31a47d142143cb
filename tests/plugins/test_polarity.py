import pytest

import rulekit
from rulekit_textblob.library import chunker, opinion_entries


@pytest.mark.parametrize(
    ("weaker", "stronger"),
    [
        ("The lid is good.", "The lid is good!!"),
        ("The lid is good.", "The lid is GOOD."),
        ("The lid is good.", "The lid is very good."),
        ("The lid is very good.", "The lid is VERY good."),
        ("The lid is SLIGHTLY flimsy.", "The lid is slightly flimsy."),
        ("The lid is good :)", "The lid is good!!! :)"),
        ('She said "the lid is good."', 'She said "the lid is good!!!"'),
        ("The lid is slightly flimsy.", "The lid is flimsy."),
        ("The lid is good but it came on Monday.", "It came on Monday but the lid is good."),
        ("The lid is not good.", "The lid is good."),
    ],
)
def test_vaders_heuristics_change_the_strength(rules_pipeline, weaker, stronger):
    (low,), (high,) = (rules_pipeline(text).opinions for text in (weaker, stronger))
    assert 0 < abs(low.score) < abs(high.score)


def test_polarity_and_negation_need_no_vader(triplets):
    pipeline = rulekit.load(preset="rules", disable_plugin="vader")
    assert triplets(pipeline("The strap is sturdy. The lid is not sturdy.")) == [
        ("strap", "sturdy", "positive"),
        ("lid", "not sturdy", "negative"),
    ]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The lid is good but the motor is bad.", "negative"),
        ("Mine came today 😍", "positive"),
        ("Mine came today 🔥", "positive"),
        ("Mine came today 👎🏽", "negative"),
        ("I bought it in June for the kitchen.", "neutral"),
    ],
)
def test_the_sentiment_of_a_review(pipeline, text, label):
    assert pipeline(text).sentiment.label == label


def test_the_libraries_supply_words_that_rulekit_lacks(rules_pipeline):
    names = {
        e.name
        for o in rules_pipeline(
            "The host was heroic. The ending was unbelievable. The lid is adept."
        ).opinions
        for e in o.evidence
    }
    assert {name.partition(":")[0] for name in names} >= {"vader", "textblob"}


def test_what_is_read_of_textblob_is_what_its_public_interface_gives():
    from textblob.en import parser, sentiment

    tagged = [["a", "DT"], ["long", "JJ"], ["battery", "NN"], ["life", "NN"], ["helps", "VBZ"]]
    assert chunker()([list(row) for row in tagged]) == [
        row[:3] for row in parser.find_chunks([list(row) for row in tagged])
    ]
    entries = list(opinion_entries())
    assert len(entries) > 200
    for entry in entries:
        assert entry.score == pytest.approx(3 * sentiment[entry.term]["JJ"][0], abs=0.01)
