"""Kinds of sentence that opinion miners get wrong. All cases are model-labelled."""

import json
from pathlib import Path

import pytest

from rulekit.evaluation.cases import meets

FILES = sorted(Path(__file__).parent.glob("*cases.jsonl"))
CASES = [json.loads(line) for file in FILES for line in file.read_text().splitlines()]
MISSED = {
    "It sounds like a regular doorbell.": "the scorer takes this for a complaint",
    "The box contains a cable and a manual.": "the scorer gives a mention a weak sign",
    "Thanks in advance for fixing the leaking tap.": "the scorer takes all of it for politeness",
}


@pytest.mark.parametrize("which", ["pipeline", "rules_pipeline"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_case(request, triplets, which, case):
    if which == "pipeline" and case["text"] in MISSED:
        request.applymarker(pytest.mark.xfail(reason=MISSED[case["text"]]))
    result = request.getfixturevalue(which)(case["text"])
    assert meets(result, case), triplets(result)


def test_most_events_requests_and_false_friends_are_read_rightly(pipeline):
    lines = Path(__file__).with_name("complaints.jsonl").read_text().splitlines()
    cases = list(map(json.loads, lines))
    missed = [case for case in cases if not meets(pipeline(case["text"]), case)]
    assert len(missed) <= 4
    assert not [case for case in missed if case["text"] == "It stopped working."]


def test_a_wrong_result_does_not_meet_its_case(pipeline):
    result = pipeline("The lid is great. The lid is awful.")
    assert not meets(result, {"expect": [["lid", "positive"]], "never": []})
    assert not meets(result, {"expect": [["cord", "positive"]], "never": []})
    assert not meets(result, {"expect": [], "never": [["*", "negative"]]})
