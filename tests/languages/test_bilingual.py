import random

import numpy as np
import pytest

import rulekit
from rulekit.files.parallel import read_pairs
from rulekit_bilstm.training import train_scorers
from rulekit_embeddings.training import train_embeddings

THINGS = {"battery": "बैटरी", "screen": "स्क्रीन", "camera": "कैमरा", "price": "क़ीमत", "sound": "आवाज़"}
QUALITIES = {"good": "अच्छी", "bad": "ख़राब"}
OPENINGS = {"today": "आज", "here": "यहाँ", "now": "अब", "still": "अभी", "sir": "जी", "yes": "हाँ"}
WORDS = THINGS | QUALITIES | OPENINGS


def sentences(count):
    chance = random.Random(1)
    for _ in range(count):
        words = [
            *chance.sample(list(OPENINGS), 3),
            *(chance.choice(list(part)) for part in (THINGS, QUALITIES)),
        ]
        yield words, [WORDS[word] for word in words]


@pytest.fixture(scope="module")
def parallel(tmp_path_factory):
    file = tmp_path_factory.mktemp("parallel") / "pairs.tsv"
    file.write_text(
        "".join(f"{' '.join(en)}\t{' '.join(hi)}\n" for en, hi in sentences(600)), "utf-8"
    )
    return file


def labelled(write, side):
    rows = (
        f"{' '.join(s[side])},{s[side][3]},{'pos' if s[0][4] == 'good' else 'neg'}"
        for s in sentences(150)
    )
    return write("labels.csv", "\n".join(["text,aspect,polarity", *rows]))


@pytest.mark.parametrize("method", ["E1", "E2", "E3"])
def test_a_word_lies_nearest_to_its_translation(write, tmp_path, method):
    chance = random.Random(1)
    topics = [chance.sample(range(120), 9) for _ in range(80)]
    rows = [chance.sample(chance.choice(topics), 6) for _ in range(1500)]
    rows += [[n] for n in range(120)]
    lines = ["\t".join(" ".join(f"{mark}{n}" for n in row) for mark in "ab") for row in rows]
    file = write("pairs.tsv", "\n".join(["hi\ten", *lines]))
    vectors = train_embeddings(file, tmp_path / "vectors", lang="hi", method=method)
    assert all(vectors.translations[f"a{n}"] == [f"b{n}"] for n in range(120))
    own, foreign = (
        vectors.tables[lang].lookup(f"{mark}{n}" for n in range(120))
        for lang, mark in (("hi", "a"), ("en", "b"))
    )
    own, foreign = own - own.mean(0), foreign - foreign.mean(0)
    nearest = (own @ foreign.T / np.linalg.norm(foreign, axis=1)).argmax(1)
    # Chance is under 0.01. Rounding differs between processors, and moves this by 0.1 or more.
    assert (nearest == range(120)).mean() > 0.4


def test_english_labels_serve_hindi_and_an_unknown_word_takes_its_translations_vector(
    cli, parallel, write, tmp_path, triplets
):
    dictionary = write("words.txt", "en hi\nscreen पर्दा\n")
    done = cli(
        "train",
        "embeddings",
        parallel,
        "--lang",
        "hi",
        "--method",
        "E1",
        "--dictionary",
        dictionary,
        "-o",
        "vectors",
    )
    assert "have a vector" in done.err
    train_scorers(
        labelled(write, 0),
        tmp_path / "model",
        kind="aspects",
        lang="hi",
        embeddings=tmp_path / "vectors",
        train_lang="en",
    )
    pipeline = rulekit.load(lang="hi", model=tmp_path / "model")
    assert triplets(pipeline("आज अब जी पर्दा ख़राब")) == [("पर्दा", None, "negative")]
    for spelling in ("\u0958ीमत", "क\u093cीमत", "क\u093cी\u200dमत"):
        assert triplets(pipeline(f"आज\u200b अब जी {spelling} अच्छी")) == [
            (spelling, None, "positive")
        ]


@pytest.mark.parametrize(
    ("architecture", "tags", "suffix"), [("A1", "io", ".vec"), ("A2", "bio", ".bin")]
)
def test_a_word2vec_file_and_a_wordnet_train_the_papers_networks(
    write, tmp_path, triplets, architecture, tags, suffix
):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(16)
    vectors.add_vectors(
        list(WORDS.values()), np.random.default_rng(1).normal(size=(len(WORDS), 16))
    )
    vectors.save_word2vec_format(tmp_path / f"hi{suffix}", binary=suffix == ".bin")
    wordnet = write("synsets.txt", "n 12 0.0 0.0 आवाज़,ध्वनि\n")
    options = {
        "architecture": architecture,
        "tags": tags,
        "wordnet": wordnet,
        "embeddings": tmp_path / f"hi{suffix}",
    }
    train_scorers(labelled(write, 1), tmp_path / "model", kind="aspects", lang="hi", **options)
    assert triplets(rulekit.load(lang="hi", model=tmp_path / "model")("अब आज हाँ ध्वनि ख़राब")) == [
        ("ध्वनि", None, "negative")
    ]


def test_a_fasttext_file_loads(tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    from rulekit.training.word2vec import read_vectors

    model = FastText(
        [hindi for _, hindi in sentences(20)], vector_size=8, min_count=1, bucket=50, epochs=1
    )
    save_facebook_model(model, str(tmp_path / "hi.bin"))
    assert np.allclose(read_vectors(tmp_path / "hi.bin").lookup(["बैटरी"])[0], model.wv["बैटरी"])


def test_parallel_text_in_each_format_gives_the_same_pairs(write):
    english, hindi = "The battery is very good today", "आज बैटरी बहुत अच्छी है"
    tmx = f'<tmx><body><tu><tuv xml:lang="en-US"><seg>{english}</seg></tuv><tuv xml:lang="hi"><seg>{hindi}</seg></tuv></tu></body></tmx>'
    write("twin.hi", f"{hindi}\r\n")
    files = [
        write("a.tmx", tmx),
        write("a.tsv", f"\ufeff{english}\t{hindi}\r\n"),
        write("b.tsv", f"{hindi}\t{english}"),
        write("twin.en", english),
        write("a.csv", f'Pairs\nEN;HI\n"{english}";"{hindi}"'),
    ]
    assert read_pairs(files, "hi", "en") == [(hindi, english)] * 5
    with pytest.raises(rulekit.RulekitError, match=r"has 1 lines, and .* 2"):
        read_pairs([write("twin.en", "One\nTwo\n")], "hi", "en")


def test_a_language_with_nothing_says_what_to_train_or_supply():
    with pytest.raises(rulekit.RulekitError, match=r"--lexicon.*rulekit train"):
        rulekit.load(lang="ta")
