import csv
import json
import shutil
import unicodedata
from itertools import permutations
from pathlib import Path

import pytest

import rulekit
import rulekit_comparisons
from rulekit.gold.comparisons import comparison_files, read_comparisons
from rulekit.tools.testing import run_tests
from rulekit_comparisons.miner import Miner

with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as table:
    CASES = list(csv.DictReader(table, delimiter="\t"))


def said(result):
    assert result.error is None
    return [
        (*(p and p.text for p in (c.subject, c.comparing_word, c.object)), c.direction)
        for c in result.comparisons
    ]


@pytest.mark.parametrize("case", CASES, ids=[case["text"] for case in CASES])
def test_the_winner_is_named_and_false_comparatives_are_passed_over(pipeline, case):
    result = pipeline(case["text"])
    winners = {c.preferred and c.preferred.text.split()[-1] for c in result.comparisons}
    assert (result.error, winners) == (None, {case["preferred"]} - {""})
    for comparison in result.comparisons:
        assert case["loser"] in f"{comparison.subject.text} {comparison.object.text}"


def test_the_record_of_a_comparison(pipeline):
    text = "😍 Fine. The Pixel has longer battery life than the Galaxy."
    result = pipeline(text)
    (record,) = result.to_dict()["comparisons"]
    assert (record["type"], record["feature"]["text"]) == ("non-equative", "battery life")
    assert text[record["preferred"]["start"] : record["preferred"]["end"]] == "Pixel"
    assert {"than-feature", "comparatives", "quantities.tsv:life"} <= {
        e["name"] for e in record["evidence"]
    }
    assert rulekit.Result.from_dict(json.loads(result.to_json())) == result


def test_types_and_several_relations_in_a_sentence(pipeline):
    equal, best, two = pipeline.pipe(
        [
            "The Bosch is as quiet as the Miele.",
            "The Bosch is the best dishwasher I have owned.",
            "The Bosch is quieter and cheaper than the Miele.",
        ]
    )
    assert [(c.type, c.direction, c.preferred) for c in equal.comparisons] == [
        ("equative", "equal", None)
    ]
    assert [(c.type, c.preferred.text) for c in best.comparisons] == [("superlative", "Bosch")]
    assert said(two) == [("Bosch", word, "Miele", "better") for word in ("quieter", "cheaper")]


@pytest.mark.parametrize(
    "text, direction",
    [
        ("The Bosch is no worse than the Miele.", "equal"),
        ("The Bosch is just as bad as the Miele.", "equal"),
        ("Is the Bosch better than the Miele?", "different"),
        ("I hoped the Bosch would be faster than the Miele.", "different"),
        ("If the Bosch were cheaper than the Miele I would buy it.", "different"),
    ],
)
def test_a_tie_or_a_supposition_has_no_winner(pipeline, text, direction):
    assert [(c.direction, c.preferred) for c in pipeline(text).comparisons] == [(direction, None)]


@pytest.mark.parametrize(
    "text, polarity",
    [
        ("The Bosch uses more electricity than the Miele.", "negative"),
        ("The Bosch has a higher failure rate than the Miele.", "negative"),
        ("The Bosch is bulkier than the Miele.", "negative"),
        ("The Bosch outshines the Miele.", "positive"),
    ],
)
def test_opinions_take_the_side_of_the_comparison(pipeline, text, polarity):
    said = [o for o in pipeline(text).opinions if not (o.aspect and o.aspect.text == "Miele")]
    assert {o.polarity for o in said} == {polarity}


def test_praise_for_a_rival_counts_against_the_review(pipeline):
    assert pipeline("The Zephyr is quieter than this one.").sentiment.label == "negative"
    assert pipeline("This one is quieter than the Zephyr.").sentiment.label == "positive"
    assert pipeline("The Zephyr is as good as this one.").sentiment.label == "positive"


def test_advice_is_no_opinion(pipeline):
    assert not [o for o in pipeline("You had better read the manual first.").opinions if o.opinion]


@pytest.mark.parametrize("preset", ["default", "rules", "learned"])
def test_the_loser_is_not_credited_with_the_praise(preset):
    pipeline = rulekit.load(preset=preset)
    result = pipeline("My old vacuum had better suction than this one.")
    assert [(o.aspect.text, o.polarity) for o in result.opinions if o.opinion] == [
        ("suction", "negative")
    ]
    result = pipeline("This one has better suction than my old vacuum.")
    assert [(o.aspect.text, o.polarity) for o in result.opinions if o.opinion] == [
        ("suction", "positive")
    ]


def test_a_users_rule_veto_and_lexicon_outrank_the_model(write):
    rules = write(
        "mine.yaml",
        """rules:
- id: smokes
  match: S [upos=PROPN] <-[nsubj]- C [lemma=smoke] -[obj]-> O
  compare: {comparing_word: C, subject: S, object: O, direction: better}
  tests:
    - {text: The Bosch smokes the Miele., compares: [{subject: Bosch, object: Miele, direction: better}]}
    - {text: The Bosch smokes the Miele., compares: [{subject: Miele}]}
- id: never-cheaper
  match: C [form=cheaper]
  veto: {comparing_word: C}
""",
    )
    mine = rulekit.load(rules=rules, lexicon=write("mine.tsv", "quiet\tnegative\n"))
    assert said(mine("The Bosch smokes the Miele.")) == [("Bosch", "smokes", "Miele", "better")]
    assert said(mine("The Bosch is cheaper than the Miele.")) == []
    assert said(mine("The Bosch is quieter than the Miele.")) == [
        ("Bosch", "quieter", "Miele", "worse")
    ]
    passed, failed = run_tests(rules)
    assert (passed.passed, failed.passed) == (True, False)
    assert "found:    [{comparing_word: smokes, subject: Bosch" in str(failed)


def elements(file):
    return [
        [(*(" | ".join(t.text[a:b] for a, b in e) for e in c[:4]), *c[4:]) for c in t.comparisons]
        for t in read_comparisons(comparison_files(file))
    ]


def test_each_corpus_format_is_read(write):
    coqe = "It is not a bit faster than X . \t1\r\n[[1&&It];[8&&X];[];[3&&not , 6&&faster];[0]]\r\nFine . \t0\r\n[[];[];[];[];[]]\r\n"
    assert elements(write("coqe.txt", coqe)) == [
        [("not | faster", "It", "X", "", "equative", "equal")],
        [],
    ]
    jindal = b"*****\nsource\n*****\nplain caf\xe9 .\n<cs-1><cs-2>\nzed has a better lid than bee .\n</cs-1></cs-2>\n1_zed 2_bee 3_lid (better)\n<cs-4>\nthey differ .\n</cs-4>\n"
    assert elements(write("jindal.txt", jindal)) == [
        [],
        [("better", "zed", "bee", "lid", "non-equative", None)],
        [("", "", "", "", "non-equative", "different")],
    ]
    untidy = "*****\n<cs-3>\nzed is best .\n/cs-3> (best)\none .\ntwo .\n*****\nthree .\n"
    assert elements(write("untidy.txt", untidy)) == [
        [("best", "", "", "", "superlative", None)],
        *[[]] * 3,
    ]
    compsent = 'object_a,object_b,sentence,most_frequent_label\nBee,Zed,"Zed is, well, slower than Bee",WORSE\nA,B,A and B,NONE\n'
    assert elements(write("compsent.csv", compsent)) == [[("", "Zed", "Bee", "", None, "worse")]]
    with pytest.raises(rulekit.RulekitError, match=r"bad.txt:1: a quintuple"):
        elements(write("bad.txt", "Short . \t1\n[[9&&It];[];[];[1&&Short];[1]]\n"))


@pytest.fixture
def comom(write):
    lines = []
    for (one, other), (word, label) in (
        (pair, verdict)
        for pair in permutations(["Alfa", "Beta", "Gama", "Delta", "Zeta"], 2)
        for verdict in [("tốt", "COM+"), ("kém", "COM-")]
    ):
        raw = f"{one} có màn hình {word} hơn {other}"
        roles = {
            "subject": [f"1&&{one}"],
            "object": [f"7&&{other}"],
            "aspect": ["3&&màn", "4&&hình"],
        }
        quintuple = roles | {"predicate": [f"5&&{word}", "6&&hơn"], "label": label}
        lines += [f"{raw}.\t{raw} .", json.dumps(quintuple, ensure_ascii=False), ""]
        lines += [f"Tôi mua {one} và {other} hôm qua.\tTôi mua {one} và {other} hôm qua .", ""]
    return write("comom.txt", "\n".join(lines))


@pytest.mark.parametrize(("units", "classifier"), [("syllables", "svm"), ("words", "maxent")])
def test_vietnamese_from_raw_text_with_either_kind_of_accent(
    cli, comom, tmp_path, units, classifier
):
    options = ["--lang", "vi", "--units", units, "--classifier", classifier, "--folds", "2"]
    assert "quintuples" in cli("train", "comparatives", comom, "-o", "model", *options).out
    pipeline = rulekit.load(lang="vi", model=tmp_path / "model")
    for form in ("NFC", "NFD"):
        text, word = (
            unicodedata.normalize(form, t) for t in ("Omega có màn hình kém hơn Sigma.", "kém hơn")
        )
        result = pipeline(text)
        assert said(result) == [("Omega", word, "Sigma", "worse")]
        assert ("màn hình" in result.graph.form) == (units == "words")
    scores = rulekit.evaluate(comom, lang="vi", model=tmp_path / "model").to_dict()
    assert (scores["quintuples"]["gold"], scores["quintuples"]["right"]) == (40, 40)


def test_a_named_encoder_is_tuned_and_carried(comom, tiny_encoder, tmp_path, caplog):
    from rulekit_comparisons.training import train_comparatives

    caplog.set_level("INFO", "rulekit")
    options = {"lang": "vi", "encoder": str(tiny_encoder), "epochs": 2}
    with pytest.raises(rulekit.RulekitError, match="was tuned on"):
        train_comparatives(comom, tmp_path / "model", folds=2, **options)
    train_comparatives(comom, tmp_path / "model", **options)
    assert "epoch 2/2: elements" in caplog.text
    assert (tmp_path / "model/encoder.onnx").exists()
    result = rulekit.load(lang="vi", model=tmp_path / "model")("Omega có màn hình kém hơn Sigma.")
    assert said(result) == [("Omega", "kém hơn", "Sigma", "worse")]


def test_corrected_records_train_an_english_model(pipeline, write, tmp_path):
    from rulekit_comparisons.training import train_comparatives

    texts = [
        f"The {a} is zanier than the {b}."
        for a, b in permutations(["Bosch", "Miele", "Beko", "Neff"], 2)
    ]
    records = [
        result.to_dict()
        for result in pipeline.pipe([*texts, *(t.replace("zanier than", "near") for t in texts)])
    ]
    for comparison in (c for record in records for c in record["comparisons"]):
        comparison["direction"] = "different"
    train_comparatives(
        write("fixed.jsonl", "\n".join(map(json.dumps, records))), tmp_path / "model"
    )
    result = rulekit.load(model=tmp_path / "model")("The Smeg is zanier than the Aga.")
    assert said(result) == [("Smeg", "zanier", "Aga", "different")]


def test_what_a_superlative_praises_is_no_loser(pipeline):
    texts = ["This is the best ramen in town.", "The best thing about this tent is the price."]
    assert {o.polarity for result in pipeline.pipe(texts) for o in result.opinions} == {"positive"}


@pytest.fixture
def copied(tmp_path):
    bundled = Path(rulekit_comparisons.__file__).with_name("model")
    return shutil.copytree(bundled, tmp_path / "model")


def test_passing_over_sentences_without_a_cue_loses_no_plain_comparison(copied):
    texts = [f"It came on Monday. {case['text']} The box was wet." for case in CASES]
    bundled, own = (rulekit.load(preset="learned", model=model) for model in ([], copied))
    assert list(map(said, bundled.pipe(texts))) == list(map(said, own.pipe(texts)))


def test_only_a_sentence_with_a_cue_is_mined_unless_the_model_is_ones_own(
    copied, write, monkeypatch
):
    mined = []
    monkeypatch.setattr(Miner, "mine", lambda _, sentence, view: mined.append(sentence.words) or ())

    def first_words(**settings):
        mined.clear()
        graph = rulekit.load(**settings)("Dinner came late. Lunch was better. We left.").graph
        return [graph.form[sentence.start] for sentence in mined]

    assert first_words() == ["Lunch"]
    assert first_words(lexicon=write("comparison_cues.tsv", "term\nleave\n")) == ["Lunch", "We"]
    assert first_words(model=copied) == ["Dinner", "Lunch", "We"]


def test_a_damaged_model_of_ones_own_stops_the_run_before_any_comparison(copied):
    (copied / "roles.crfsuite").write_bytes(b"")
    with pytest.raises(rulekit.RulekitError, match="damaged"):
        rulekit.load(model=copied)("Fine.")
