import pytest

from rulekit_textblob.library import chunker, opinion_entries


@pytest.mark.parametrize(
    ("weaker", "stronger"),
    [
        ("The lid is good.", "The lid is good!!"),
        ("The lid is good.", "The lid is GOOD."),
        ("The lid is good.", "The lid is very good."),
        ("The lid is slightly flimsy.", "The lid is flimsy."),
        ("The lid is good but it came on Monday.", "It came on Monday but the lid is good."),
        ("The lid is not good.", "The lid is good."),
    ],
)
def test_vaders_heuristics_change_the_strength(rules_pipeline, weaker, stronger):
    (low,), (high,) = (rules_pipeline(text).opinions for text in (weaker, stronger))
    assert 0 < abs(low.score) < abs(high.score)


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
        ("The hinge never squeaks.", "positive"),
        ("Is the strap sturdy?", None),
        ("I hope the strap is sturdy.", None),
    ],
)
def test_scope(rules_pipeline, text, polarity):
    assert {o.polarity for o in rules_pipeline(text).opinions if o.opinion} == ({polarity} - {None})


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The lid is good but the motor is bad.", "negative"),
        ("Mine came today 😍", "positive"),
        ("It looks like a normal kettle.", "neutral"),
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
