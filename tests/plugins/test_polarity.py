import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulekit
from rulekit.graph import Graph, Word
from rulekit_textblob.library import chunker, opinion_entries
from rulekit_textblob.phrases import NounPhraseStage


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


@settings(max_examples=200)
@given(st.lists(st.sampled_from("NN NNS PRP DT WDT CC RB JJ VBZ IN , HYPH".split()), min_size=1))
def test_an_aspect_ends_a_noun_phrase_as_it_does_when_the_whole_sentence_is_chunked(chunking, tags):
    graph = Graph("")
    graph.add_sentence(Word("battery", 0, 0, xpos=tag) for tag in tags)
    chunking.run([graph])
    chunks = [row[2] for row in chunker()([["battery", tag] for tag in tags])]
    inner = {w - 1 for w, tag in enumerate(tags) if chunks[w] == "I-NP" and tag.startswith("NN")}
    ends = [word for word, chunk in enumerate(chunks) if "NP" in chunk and word not in inner]
    assert [span.head for span in graph.spans["textblob.phrases"]] == ends


@pytest.fixture(scope="module")
def chunking(rules_pipeline):
    return rules_pipeline.stage(NounPhraseStage)
