import csv
import json

import pytest

import rulekit
from rulekit.mining.mine import mine
from rulekit.tools.testing import check, run_tests

PARTS = "lid strap hinge cable handle motor zipper buckle wheel nozzle dial tray".split()


def review(text, aspect=None, opinion=None, kind="event", topic="reliability"):
    def span(words):
        return {"text": words, "start": text.index(words), "end": text.index(words) + len(words)}

    label = opinion and {
        "aspect": span(aspect),
        "opinion": span(opinion),
        "polarity": "negative",
        "kind": kind,
        "topic": topic,
    }
    return json.dumps({"text": text, "opinions": [label] * bool(opinion)})


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    lines = []
    for part in PARTS:
        lines += [
            review(f"The {part} evaporated in May.", part, "evaporated"),
            review(f"The {part} is flimsy.", part, "flimsy", "judgement", "quality"),
            review(f"The {part} spits hot oil.", part, "spits hot oil", topic="safety"),
            review(f"A cat spits at the {part}."),
            review(f"A goat spits near the {part}."),
            review(f"I put hot oil on the {part}."),
        ]
    file = tmp_path_factory.mktemp("labels") / "labels.jsonl"
    file.write_text("\n".join(lines))
    return file


@pytest.fixture(scope="module")
def mined(labels):
    return mine(labels, labels.parent / "mined", workers=1)


def test_what_is_missed_is_mined_with_its_figures_and_nothing_else(mined):
    (table,) = mined.folder.glob("*.tsv")
    rows = {row["term"]: row for row in csv.DictReader(table.open(), delimiter="\t")}
    row = rows["evaporate"]
    assert int(row["support"]) + int(row["held out"]) == len(PARTS)
    assert (row["topic"], row["held-out precision"]) == ("reliability", "1.00")
    assert rows.keys().isdisjoint({"flimsy", "spit", "hot oil"})
    assert mined.before.recall < mined.after.recall == 1


def test_the_mined_folder_passes_its_tests_and_finds_new_sentences(mined):
    settings = {"lexicon": mined.folder, "preset": "rules"}
    assert check(mined.folder, **settings).doubts == []
    outcomes = list(run_tests(mined.folder, **settings))
    assert len(outcomes) == sum(len(draft.proposals) for draft in mined.drafts)
    assert all(outcome.passed for outcome in outcomes)
    pipeline = rulekit.load(rules=mined.folder, **settings)
    (found,) = pipeline("My coating evaporated.").opinions
    assert (found.aspect.text, found.polarity, found.kind) == ("coating", "negative", "event")
    assert found.topic == "reliability"


def test_mining_again_with_those_rules_proposes_nothing(mined, labels, tmp_path):
    again = mine(labels, tmp_path / "again", rules=mined.folder, lexicon=mined.folder, workers=1)
    assert "nothing is written" in str(again)
    assert not again.folder.exists()


def test_a_folder_in_use_and_labels_without_opinions_are_refused(mined, labels, write, tmp_path):
    with pytest.raises(rulekit.RulekitError, match="Name a new folder"):
        mine(labels, mined.folder)
    with pytest.raises(rulekit.RulekitError, match="no label marks an opinion"):
        mine(write("none.jsonl", review("A lid.")), tmp_path / "new")


def test_the_tutorial_mines_what_it_shows(root, tmp_path):
    mined = mine(root / "examples/printers.csv", tmp_path / "mined", workers=1)
    page = (root / "docs/writing-rules.md").read_text(encoding="utf-8")
    assert (mined.folder / "mined_negative_events.tsv").read_text() in page
    assert mined.drafts[0].figures() in page
