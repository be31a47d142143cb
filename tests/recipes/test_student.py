import gzip
import json
import random

import numpy as np
import pytest

import rulekit
from rulekit.api.models import Encoder, Model


@pytest.fixture(autouse=True)
def recipes(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "recipes")


def test_the_exported_encoder_gives_what_it_gave_in_a_padded_batch(tiny_encoder, tmp_path):
    import torch
    from recurrent import RecurrentEncoder

    from rulekit.api.networks import TunedEncoder

    chance, words = random.Random(1), "The strap isn't STURDY . noisy fan zzz".split()
    windows = [chance.choices(words, k=count) for count in (1, 2, 9, 30)]
    torch.manual_seed(1)
    encoder = RecurrentEncoder(TunedEncoder(str(tiny_encoder)), words).eval()
    shipped = Encoder(Model(tmp_path, "parser", "en", encoder.save(tmp_path)))
    for window, row in zip(windows, encoder.embed(windows).detach().numpy(), strict=True):
        assert np.abs(shipped.encode(window) - row[: len(window)]).mean() < 0.05 * row.std()


def test_lessons_keep_the_teachers_trees_and_findings(root, tmp_path):
    from lessons import read_lessons, write_lessons

    for name, plugin in (("parser", "compact"), ("triplets", "bilstm")):
        (tmp_path / name).symlink_to(root / f"plugins/rulekit_{plugin}/model")
    texts = ["It came on Monday.", "", "The lid is flimsy. I love the handle."]
    write_lessons(tmp_path, texts, tmp_path / "lessons")
    _, lesson = read_lessons(tmp_path / "lessons")
    graph, arrays = rulekit.load()(texts[-1]).graph, lesson.arrays
    assert lesson.words == graph.form
    assert arrays["tree"][:, 1].tolist() == [w if h < 0 else h for w, h in enumerate(graph.head)]
    meant = arrays["pairs"][arrays["weights"][:, 1] > 0.5]
    spans = [(arrays["aspects"][a - 1, 0], arrays["opinions"][o, 0]) for a, o in meant]
    assert [(graph.form[a], graph.form[o]) for a, o in spans] == [
        ("lid", "flimsy"),
        ("handle", "love"),
    ]


def test_the_teacher_labels_no_text_that_is_scored_or_fitted_on(tmp_path, monkeypatch):
    import syllabus
    from corpora import FOR_FUSION, Corpora

    held = [
        "The gasket split in a week.",
        "A gasket was not in the box.",
        "My gasket smells of old rubber.",
    ]
    fresh = ["It boils very fast indeed.", "Every gasket here is too thin."]
    files = {f"feedback/{s}": [t] for s, t in zip(("test", "dev", "train"), held, strict=True)}
    for name, texts in (files | {"unlabelled/kettles": [*held, *fresh]}).items():
        rows = ({"text": text, "domain": FOR_FUSION[0], "opinions": []} for text in texts)
        (file := tmp_path / f"{name}.jsonl.gz").parent.mkdir(exist_ok=True)
        file.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    corpora = Corpora(tmp_path)
    assert {*held, *fresh} & set(syllabus.Syllabus(tmp_path, corpora).reviews) == set(fresh)
    monkeypatch.setattr(syllabus, "WORDS_A_DOMAIN", 0)
    assert syllabus.Syllabus(tmp_path, corpora).rare_sentences() == fresh[1:]
