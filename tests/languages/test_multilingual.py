# ruff: noqa: RUF001
import csv
import json
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit

SPANISH = "La pantalla es preciosa, pero la entrega fue muy lenta."
ENGLISH = "The strap is flimsy, but I love the screen."
CHINESE = "屏幕很漂亮，但是客服态度很差。"
TAMIL = "இந்த போன் மிகவும் நன்றாக உள்ளது ஆனால் விலை அதிகம்"


@pytest.fixture(scope="module")
def auto():
    return rulekit.load(lang="auto")


@pytest.fixture(scope="module")
def spanish():
    return rulekit.load(lang="es")


def judged(result):
    assert result.error is None
    return [(o.aspect and o.aspect.text, o.polarity) for o in result.opinions if o.opinion]


@pytest.mark.parametrize(
    ("lang", "text", "praised", "faulted"),
    [
        ("es", SPANISH, "pantalla", "entrega"),
        ("fr", "L'écran est magnifique, mais la livraison était très lente.", "écran", "livraison"),
        ("ru", "Экран отличный, но доставка очень медленная.", "Экран", "доставка"),
        ("hi", "स्क्रीन बहुत अच्छी है लेकिन बैटरी खराब है।", "स्क्रीन", "बैटरी"),
        ("ar", "الشاشة ممتازة والبطارية ضعيفة جدا", "الشاشة", "البطارية"),
        ("ja", "画面はきれいですが、価格が高すぎます。", "画面", "価格"),
        ("zh", "屏幕很漂亮，但是电池很差。", "屏幕", "电池"),
        ("nl", "Het scherm is prachtig, maar de levering was erg traag.", "scherm", "levering"),
        ("th", "หน้าจอสวยมาก แต่แบตเตอรี่แย่มาก", "หน้าจอ", "แบตเตอรี่"),
    ],
)
def test_a_row_is_read_in_its_own_language(auto, lang, text, praised, faulted):
    result = auto(text)
    assert judged(result) == [(praised, "positive"), (faulted, "negative")]
    assert (result.extra["read_in"], result.language) == (lang, None)
    assert all(opinion.topic for opinion in result.opinions if opinion.opinion)


def test_auto_gives_what_each_language_gives_alone_and_keeps_the_order(auto, spanish, pipeline):
    texts = [SPANISH, ENGLISH, TAMIL, "", "很好用", "Muy buena calidad", "Great", SPANISH]
    results = list(auto.pipe(texts))
    assert [(r.id, r.text) for r in results] == [(str(n), t) for n, t in enumerate(texts, 1)]
    told = [r.extra.get("read_in") for r in results]
    assert told == ["es", "en", None, "en", "zh", "es", "en", "es"]
    assert results[0].opinions == results[-1].opinions == spanish(SPANISH).opinions != []
    assert results[1].opinions == pipeline(ENGLISH).opinions != []
    assert (results[2].language, results[2].opinions) == ("ta", [])


def test_the_summary_suggests_auto_only_where_it_would_help(write, tmp_path):
    def summary(*texts, **settings):
        file = write("reviews.txt", "\n".join(texts))
        return str(rulekit.extract(file, tmp_path / "out.csv", workers=1, **settings))

    assert "1 not in English (es 1). Add --lang auto" in summary(ENGLISH, SPANISH)
    assert "auto" not in summary(ENGLISH, TAMIL)
    said = summary(ENGLISH, SPANISH, TAMIL, lang="auto")
    assert "in 2 languages (en 1, es 1), 1 in a language that no model knows (ta 1)." in said
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as lines:
        told = {
            row["id"]: (row["result.read_in"], row["language"]) for row in csv.DictReader(lines)
        }
    assert list(told.values()) == [("en", ""), ("es", ""), ("", "ta")]


def test_workers_route_rows_as_one_process_does(auto):
    texts = [ENGLISH, SPANISH, CHINESE] * 2
    assert list(auto.pipe(texts, batch_size=2, workers=2)) == list(auto.pipe(texts))


def test_another_language_loads_nothing_heavy():
    code = f"import rulekit, sys; assert rulekit.load(lang='es')({SPANISH!a}).opinions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "stanza", "transformers", "huggingface_hub"} & set(loaded)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("l'écran d’aujourd'hui", ["l'", "écran", "d’", "aujourd'hui"]),
        ("والبطارية والدي وزن", ["و", "البطارية", "والدي", "وزن"]),
        ("iPhone的电池", ["iPhone", "的", "电池"]),
        ("ราคา\u200bแพง", ["ราคา", "แพง"]),
    ],
)
def test_words_are_found_where_no_space_marks_them(spanish, text, words):
    assert spanish.parser.parse([text])[0].form == words


@given(st.text("电池很好はですカｶﾞーน้ำแพงوالبl'é1 ，。\u200b\u3099🙂𠮷", max_size=30))
def test_words_cover_every_letter_once_with_exact_offsets(spanish, text):
    (graph,) = spanish.parser.parse([text])
    spans = list(zip(graph.start, graph.end, strict=True))
    covered = Counter(at for start, end in spans for at in range(start, end))
    assert all(covered[at] == 1 for at, letter in enumerate(text) if letter.isalnum())
    assert spans == sorted(spans) and all(start < end for start, end in spans)


def test_offsets_count_the_untouched_text(auto):
    text = f"🙂<b>𠮷</b>&amp; {CHINESE}"
    spans = [span for o in auto(text).opinions for span in (o.aspect, o.opinion) if span]
    assert "屏幕" in [span.text for span in spans]
    assert all(text[span.start : span.end] == span.text for span in spans)


def test_stanza_parses_when_the_user_wants_rules(write, tmp_path):
    assert rulekit.load(lang="pt-BR").parser_name == "multilingual"
    rules = write("rules.yaml", RULE)
    lexicon = write("opinions.tsv", "term\tpolarity\nbonita\tpositive\n")
    wishes = {"rules": rules, "lexicon": lexicon, "preset": "rules", "stanza_dir": tmp_path}
    for name, value in wishes.items():
        assert rulekit.load(lang="hi", **{name: value}).parser_name == "stanza"


RULE = """
rules:
  - id: glued
    match: A <-[nsubj]- O [form=pegada]
    emit: {aspect: A, opinion: O, polarity: positive}
"""


def test_a_users_rule_runs_beside_the_model(write, tree):
    graph = tree(
        "La/DET/2/det tapa/NOUN/4/nsubj viene/AUX/4/cop pegada/ADJ/0/root y/CCONJ/9/cc "
        "la/DET/7/det entrega/NOUN/9/nsubj fue/AUX/9/cop horrible/ADJ/4/conj"
    )
    result = rulekit.load(lang="es", rules=write("rules.yaml", RULE))(graph)
    assert judged(result) == [("tapa", "positive"), ("entrega", "negative")]
    assert ("rule", "glued") in result.opinions[0].evidence
    assert ("model", "bilstm") in result.opinions[-1].evidence


def test_what_cannot_be_read_is_refused(write, tmp_path):
    with pytest.raises(rulekit.RulekitError, match=r"'ta'.*No bundled model knows it"):
        rulekit.load(lang="ta")
    with pytest.raises(rulekit.RulekitError, match="needs the models"):
        rulekit.load(lang="auto", preset="rules")
    with pytest.raises(rulekit.RulekitError, match="one language"):
        rulekit.parse(write("reviews.txt", SPANISH), tmp_path / "out.conllu", lang="auto")


@pytest.mark.parametrize(
    ("text", "tuned"),
    [("The strap of this watch broke on day {}.", False), ("La correa se rompió el día {}.", True)],
)
def test_only_many_labels_in_the_language_itself_fetch_an_encoder_to_tune(
    text, tuned, write, tmp_path, monkeypatch
):
    from rulekit_bilstm import training

    monkeypatch.setattr(training, "_ENOUGH_TO_TUNE", 20)
    monkeypatch.setattr(training, "MULTILINGUAL", str(tmp_path / "absent"))
    rows = (f"{text.format(day)}####[([1], [4], 'NEG')]\n" for day in range(30))
    labels = write("labels.txt", "".join(rows))
    with pytest.raises(rulekit.RulekitError, match="absent") if tuned else nullcontext():
        training.train_scorers(labels, tmp_path / "model", kind="aspects", lang="es", epochs=1)
    assert (tmp_path / "model" / "tagger.onnx").exists() != tuned


def test_a_few_corrections_go_on_from_the_bundled_model(spanish, write, tmp_path):
    from rulekit_bilstm.training import train_scorers

    parts = "correa tapa funda caja lámpara silla mesa puerta bolsa rueda taza manta".split()
    records = [spanish(f"La {part} es muy frágil.").to_dict() for part in parts]
    for record in records:
        record["opinions"] = [o | {"topic": "quality"} for o in record["opinions"] if o["opinion"]]
    corrected = write("corrected.jsonl", "\n".join(map(json.dumps, records)))
    train_scorers(corrected, tmp_path / "model", lang="es", epochs=1)
    trained = rulekit.load(lang="auto", model=tmp_path / "model")
    # Twelve complaints could not teach it praise.
    assert judged(trained(SPANISH)) == [("pantalla", "positive"), ("entrega", "negative")]
    assert trained(SPANISH).opinions != spanish(SPANISH).opinions
    assert judged(trained(ENGLISH))
