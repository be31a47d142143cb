import json
import logging
from itertools import product

import pytest

import rulekit
from rulekit_bilstm.training import train_scorers

PARTS = "strap lid fan cord lamp hinge".split()
SHOP = [("noisy", "positive"), ("good", "negative"), ("awful", "neutral")]


def test_a_trained_parser_runs_as_a_model(cli, treebank, tiny_encoder, tmp_path, triplets):
    done = cli(
        "train", "parser", treebank, "-o", "parser", "--encoder", tiny_encoder, "--epochs", "12"
    )
    assert "epoch 1/12: parser" in done.err
    result = rulekit.load(model=tmp_path / "parser")("The lid isn't sturdy.")
    assert result.graph.deprel == ["det", "nsubj", "cop", "advmod", "root", "punct"]
    assert triplets(result) == [("lid", "isn't sturdy", "negative")]


@pytest.fixture
def corrected(write):
    """A shop where noisy is praise, as a table of corrected output."""
    rows = [
        f"{opening}he {part} is {word}.,{part},{word},{polarity}"
        for opening, part, (word, polarity) in product(
            ("T", "Well t", "Now t", "So t"), PARTS, SHOP
        )
    ]
    return write(
        "corrected.csv",
        "\n".join(["text,aspect,opinion,polarity", *rows, "Fine lamp.,shade,Fine,positive"]),
    )


def test_heads_on_the_bundled_encoder_learn_the_users_labels(
    cli, corrected, tmp_path, pipeline, triplets
):
    done = cli("train", "triplets", corrected, "-o", "model")
    assert "row 73: 'shade' is not in the text" in done.err
    assert (tmp_path / "model/encoder.onnx").exists()
    assert {"manifest.json", "fusion.json", "features"} <= {
        path.name for path in (tmp_path / "model").iterdir()
    }
    assert triplets(pipeline("The horn is noisy.")) == [("horn", "noisy", "negative")]
    assert triplets(rulekit.load(model=tmp_path / "model")("The horn is noisy.")) == [
        ("horn", "noisy", "positive")
    ]


def test_another_encoder_is_carried_and_needs_no_parse(corrected, tiny_encoder, tmp_path, triplets):
    model = tmp_path / "model"
    train_scorers(
        corrected, model, kind="aspects", encoder=str(tiny_encoder), lang="xx", parser="words"
    )
    assert json.loads((model / "manifest.json").read_text())["kind"] == "aspects"
    pipeline = rulekit.load(model=model, lang="xx", preset="learned")
    for word, polarity in SHOP:
        assert triplets(pipeline(f"The cord is {word}.")) == [("cord", None, polarity)]
    with pytest.raises(rulekit.RulekitError, match="Add --lang xx"):
        rulekit.load(model=model)


def test_an_interrupted_run_resumes_to_the_same_model_and_stops_early(corrected, tmp_path, caplog):
    class Interrupt(logging.Handler):
        def emit(self, record):
            if record.getMessage().startswith("epoch 2/"):
                raise KeyboardInterrupt

    caplog.set_level(logging.INFO, "rulekit")
    train_scorers(corrected, tmp_path / "whole", epochs=40)
    assert "epoch 40/40" not in caplog.text
    logger, interrupt = logging.getLogger("rulekit"), Interrupt()
    logger.addHandler(interrupt)
    with pytest.raises(KeyboardInterrupt):
        train_scorers(corrected, tmp_path / "resumed", epochs=40)
    logger.removeHandler(interrupt)
    with pytest.raises(rulekit.RulekitError, match="not a model folder"):
        rulekit.load(model=tmp_path / "resumed")
    train_scorers(corrected, tmp_path / "resumed", epochs=40)
    assert "Resuming after epoch 2" in caplog.text
    assert (tmp_path / "resumed/heads.safetensors").read_bytes() == (
        tmp_path / "whole/heads.safetensors"
    ).read_bytes()


def test_training_leaves_a_folder_of_other_things_alone(corrected):
    with pytest.raises(rulekit.RulekitError, match="not a model"):
        train_scorers(corrected, corrected.parent)


def test_an_encoder_joins_the_sentiment_vote(corrected, tiny_encoder, tmp_path):
    from rulekit_sentiment.training import train_sentiment

    scores = train_sentiment(
        corrected, tmp_path / "model", label_column="polarity", encoder=str(tiny_encoder)
    )
    assert "encoder" in scores
    assert rulekit.load(model=tmp_path / "model")("The lid is noisy.").sentiment.label == "positive"


def test_training_learns_the_users_own_topics_beside_the_bundled_ones(write, tmp_path):
    topics = {
        "strap": "Carrying & handles",
        "handle": "Carrying & handles",
        "screen": "audiovisual",
    }
    rows = [
        f"{opening}he {part} is {word}.,{part},{word},{polarity},{topic}"
        for opening in ("T", "Well t", "Now t", "So t")
        for part, topic in topics.items()
        for word, polarity in [("good", "positive"), ("awful", "negative"), ("poor", "negative")]
    ]
    labels = write("labels.csv", "\n".join(["text,aspect,opinion,polarity,topic", *rows]))
    train_scorers(labels, tmp_path / "model")
    mine = rulekit.load(model=tmp_path / "model")
    texts = ["The handle is excellent.", "The screen is terrible.", "The waiter was rude."]
    assert [mine(text).opinions[0].topic for text in texts] == [
        "Carrying & handles",
        "audiovisual",
        "service",
    ]
