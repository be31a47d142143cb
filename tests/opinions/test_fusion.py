import json

import pytest

import rulekit
from rulekit import Stage, hookimpl
from rulekit.graph import Evidence, Link


def rule(action, match="O [lemma=noisy] -[nsubj]-> A", name="mine"):
    return f"rules:\n  - id: {name}\n    match: {match}\n    {action}\n"


def test_the_record(pipeline):
    record = pipeline("The strap is not sturdy.").to_dict()
    (opinion,) = record.pop("opinions")
    assert opinion["aspect"] == {"text": "strap", "start": 4, "end": 9}
    assert opinion["opinion"] == {"text": "not sturdy", "start": 13, "end": 23}
    assert (opinion["polarity"], opinion["negated"]) == ("negative", True)
    assert {"source": "rule", "name": "R11"} in opinion["evidence"]
    assert {"source": "lexicon", "name": "opinions.tsv:sturdy"} in opinion["evidence"]
    assert {"source": "model", "name": "bilstm"} in opinion["evidence"]
    assert record.pop("sentiment")["label"] == "negative"
    assert record == {
        "id": "1",
        "text": "The strap is not sturdy.",
        "fields": {},
        "comparisons": [],
    }


@pytest.mark.parametrize(
    ("preset", "sources"), [("rules", {"rule", "lexicon"}), ("learned", {"model", "lexicon"})]
)
def test_a_preset_runs_only_its_half(preset, sources):
    (opinion,) = rulekit.load(preset=preset)("The strap is sturdy.").opinions
    assert {item.source for item in opinion.evidence} == sources


def test_an_opinion_may_lack_its_aspect_and_an_aspect_its_opinion(pipeline, triplets):
    assert triplets(pipeline("Love it")) == [(None, "Love", "positive")]
    assert triplets(pipeline("I plugged in the keyboard.")) == [("keyboard", None, "neutral")]


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        (
            rule("set: {opinion: O, polarity: conflict}"),
            "The fan is noisy.",
            [("fan", "noisy", "conflict")],
        ),
        (
            rule("emit: {aspect: A, opinion: O, polarity: positive}"),
            "The fan is noisy.",
            [("fan", "noisy", "positive")],
        ),
        (
            rule("emit: {aspect: A, opinion: O}", "O [lemma=end] -[nsubj]-> A"),
            "The day ended.",
            [("day", "ended", "neutral")],
        ),
    ],
)
def test_a_users_rule_outranks_the_model(write, triplets, source, text, expected):
    assert triplets(rulekit.load(rules=write("mine.yaml", source))(text)) == expected


@pytest.mark.parametrize("roles", ["aspect: A", "opinion: O", "aspect: A, opinion: O"])
def test_a_users_veto_removes_what_it_names_and_nothing_else(write, triplets, pipeline, roles):
    text = "The fan is noisy. The lid is sturdy."
    vetoed, other = ("fan", "noisy", "negative"), ("lid", "sturdy", "positive")
    assert triplets(pipeline(text)) == [vetoed, other]
    result = rulekit.load(rules=write("mine.yaml", rule(f"veto: {{{roles}}}")))(text)
    *rest, last = triplets(result)
    assert last == other
    named = [word for role, word in (("aspect", "fan"), ("opinion", "noisy")) if role in roles]
    assert [row for row in rest if set(named) <= set(row)] == []
    (dropped,) = (
        f
        for f in result.graph.links["dropped"]
        if f.heads() == (1, 3) and "bilstm" in str(f.evidence)
    )
    assert (dropped.status, dropped.cause) == ("vetoed", (("rule", "mine"),))


def test_a_bundled_rule_can_be_replaced_or_disabled(write):
    def names(**settings):
        return {
            e.name
            for o in rulekit.load(**settings)("The fan is noisy.").opinions
            for e in o.evidence
        }

    usual = names()
    assert {"R11", "R31"} <= usual
    assert names(disable_rule="R11") == usual - {"R11"}
    replacement = write("mine.yaml", rule("emit: {aspect: A}", "A [lemma=zzz]", "R11"))
    assert names(rules=replacement) == usual - {"R11"}
    with pytest.raises(rulekit.RulekitError, match="unknown rule 'r11': use 'R11'"):
        names(disable_rule="r11")


def test_min_confidence_trades_recall_for_precision(pipeline):
    text = "The screen is gorgeous. I set it up on Monday, as the stand and the big box were here."
    graph = pipeline(text).graph
    kept = [rulekit.load(min_confidence=least)(graph).opinions for least in (0.02, 0.5, 1)]
    assert len(kept[0]) > len(kept[1]) > len(kept[2]) == 0
    assert all(opinion.confidence >= 0.5 for opinion in kept[1])


class Tuesdays(Stage):
    name = "tuesdays"
    learned = True
    provides = frozenset({"tuesdays.candidates"})
    confidence = 0.83

    def run(self, graphs):
        for graph in graphs:
            spans = [graph.span(w, w + 1) for w, form in enumerate(graph.form) if form == "Tuesday"]
            evidence = (Evidence("model", "tuesdays"),)
            graph.links["tuesdays.candidates"] = [
                Link(s, None, evidence, "negative", confidence=self.confidence) for s in spans
            ]

    @hookimpl
    def rulekit_stages(self):
        return [self]


def test_an_outside_scorer_counts_at_its_own_confidence_until_the_fusion_is_refitted(
    write, tmp_path
):
    from rulekit.training.fusion import train_fusion

    (opinion,) = rulekit.load(plugins=[Tuesdays()])("It arrived on Tuesday.").opinions
    assert (opinion.aspect.text, opinion.polarity, opinion.confidence) == (
        "Tuesday",
        "negative",
        0.83,
    )
    labels = write(
        "gold.txt", "".join(f"Order {n} arrived on Tuesday .####[]\n" for n in range(60))
    )
    train_fusion(labels, tmp_path / "fusion", plugins=[Tuesdays()])
    refitted = rulekit.load(plugins=[Tuesdays()], model=tmp_path / "fusion")
    result = refitted("It arrived on Tuesday.")
    assert (result.error, result.opinions) == (None, [])
    (dropped,) = (f for f in result.graph.links["dropped"] if ("model", "tuesdays") in f.evidence)
    assert dropped.status == "doubtful"
    assert dropped.confidence < 0.3


def test_a_few_labels_keep_a_weak_scorer_that_is_better_than_nothing(write, tmp_path):
    weak = Tuesdays()
    weak.confidence = 0.3
    label = {"aspect": {"text": "Tuesday", "start": 0, "end": 7}, "polarity": "negative"}
    rows = [
        {"text": f"Tuesday {day}", "opinions": [label | {"opinion": None}] * (day % 3 == 0)}
        for day in range(30)
    ]
    labels = write("gold.jsonl", "\n".join(map(json.dumps, rows)))
    settings = {"plugins": [weak], "disable_plugin": "bilstm", "preset": "learned"}
    assert rulekit.load(**settings)("Tuesday 40").opinions == []
    rulekit.train_fusion(labels, tmp_path / "fusion", **settings)
    (opinion,) = rulekit.load(model=tmp_path / "fusion", **settings)("Tuesday 40").opinions
    assert opinion.confidence == pytest.approx(1 / 3, abs=0.03)
