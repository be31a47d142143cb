import random

import pytest

import rulekit
from rulekit_sentiment.training import train_sentiment

CUES = {
    "Positive": ["semma", "அருமை"],
    "Negative": ["mokka", "மோசம்"],
    "off_topic": ["subscribe", "vaanga"],
}
FILLER = "padam trailer anna indha thalaiva bgm scene ellam".split()


def table(write, name, count, labels=tuple(CUES)):
    chance = random.Random(name)
    rows = []
    for number in range(count):
        label = labels[number % len(labels)]
        words = [*chance.sample(FILLER, 3), chance.choice(CUES[label])]
        rows.append(
            f" {' '.join(chance.sample(words, 4))}\t{label.upper() if number == 7 else label} "
        )
    return write(name, "\r\n".join(["text\tcategory", *rows, "no label\t"]))


def test_the_users_own_labels_fill_the_record(cli, write, records):
    done = cli("train", "sentiment", table(write, "train.tsv", 150), "--lang", "ta", "-o", "model")
    assert "1 row(s) have no text or no label" in done.err
    assert all(voter in done.err for voter in ("bilstm", "bayes", "mlp", "hard", "soft"))
    texts = "indha padam semmmmma\nபடம் மோ\u200cசம் anna\nsubscribe anna bgm\n"
    found = [
        r["sentiment"]
        for r in records(
            cli("extract", "-", "--lang", "ta", "--model", "model", stdin=texts.encode()).out
        )
    ]
    assert [sentiment["label"] for sentiment in found] == list(CUES)
    assert found[0]["score"] > 0 > found[1]["score"]
    scored = cli("evaluate", table(write, "test.tsv", 30), "--lang", "ta", "--model", "model")
    assert scored.out.split()[-3:] == ["weighted", "F1", "100.0"]


def test_two_labels_with_the_papers_majority_beside_the_english_opinions(write, tmp_path, triplets):
    scores = train_sentiment(
        table(write, "train.tsv", 80, ("Negative", "off_topic")), tmp_path / "model", voting="hard"
    )
    assert scores["hard"] == 1
    result = rulekit.load(model=tmp_path / "model")("The lid is flimsy, subscribe vaanga.")
    assert (result.sentiment.label, triplets(result)[0]) == (
        "off_topic",
        ("lid", "flimsy", "negative"),
    )


@pytest.mark.parametrize(
    ("header", "message"),
    [("text,label,x", "1 distinct value"), ("text,a,b", "--label-column takes: 'a', 'b'")],
)
def test_an_unclear_label_column_is_refused(write, tmp_path, header, message):
    with pytest.raises(rulekit.RulekitError, match=message):
        train_sentiment(
            write("in.csv", "\n".join([header, *["a fine film,good,x"] * 20])), tmp_path / "model"
        )
