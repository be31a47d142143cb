import json

import pytest

import rulekit
from rulekit.evaluation.metrics import calibration_error

GOLD = """The strap is sturdy .####[([1], [3], 'POS')]
The lid is very flimsy .####[([1], [3, 4], 'NEG')]
The cord is awful .####[([1], [3], 'POS')]
It came .####[([0], [1], 'NEU')]
"""


def test_exact_and_overlapping_scores(cli, write):
    scores = json.loads(cli("evaluate", write("gold.txt", GOLD), "--preset", "rules", "--json").out)
    exact, loose = scores["triplets"], scores["triplets, overlapping"]
    assert (exact["right"], loose["right"], exact["found"], exact["gold"]) == (1, 2, 3, 4)
    assert exact["f1"] == pytest.approx(2 / 7)
    assert scores["aspects"]["recall"] == 0.75
    assert scores["polarity accuracy, found aspects"] == pytest.approx(2 / 3)


def test_a_gold_aspect_inside_a_word_stays_in_the_denominator(write):
    terms = [("menu", 4), ("win", 9)]
    labels = "".join(
        f'<aspectTerm term="{t}" polarity="positive" from="{at}" to="{at + len(t)}"/>'
        for t, at in terms
    )
    file = write(
        "gold.xml", f"<s><sentence><text>The menu/wine list is great.</text>{labels}</sentence></s>"
    )
    evaluation = rulekit.evaluate(file)
    assert evaluation.counts["aspects"].gold == 2
    assert (evaluation.polarity_given.right, evaluation.polarity_given.gold) == (2, 2)


def test_calibration_error():
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert calibration_error([(0.9, False), (0.2, False)]) == pytest.approx(0.55)


def test_labels_with_kinds_and_topics_are_scored_as_findings(write):
    labels = write(
        "labels.csv",
        "text,aspect,opinion,polarity,kind,topic\n"
        "The strap is sturdy.,strap,sturdy,positive,judgement,own topic\n"
        "The lid is very flimsy.,,very flimsy,negative,event,own topic\n"
        "The cord is awful.,cord,awful,positive,judgement,own topic\n"
        "It came on Monday.,,on Monday,negative,event,own topic\n",
    )
    scores = rulekit.evaluate(labels, preset="rules").to_dict()
    assert (scores["findings"]["found"], scores["findings"]["gold"]) == (3, 4)
    names = ["findings", *(f"findings, with {part}" for part in ("aspect", "kind", "topic"))]
    assert [scores[name]["right"] for name in names] == [2, 1, 1, 0]
    assert [scores["complaints"][count] for count in ("right", "found", "gold")] == [1, 2, 2]
