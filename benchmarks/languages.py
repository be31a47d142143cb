"""Other languages: python benchmarks/languages.py COMMAND DATA [WORK]

DATA holds the folders en, translated, hi, ta and ml. A model that is in WORK already is not
trained again.
"""

import gzip
import json
import logging
import runpy
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np
from hindi_data import first_sentences, split_reviews, write_parallel
from measuring import data_argument, table, trained, work_argument

import rulekit
from rulekit.gold.columns import LABEL_NAMES, read_column
from rulekit.linear import Bag
from rulekit.models import Model

CODE_MIXED = {"ta": ("tamil", "answer"), "ml": ("malayalam", "results")}
english_option = click.option("--from-english", is_flag=True, help="Train on English labels only.")


@click.group(help=__doc__)
def main() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")


@main.command()
@data_argument
def translated(data: Path) -> None:
    """The bundled model on the translated test, by the feedback corpus's own scorer."""
    score = runpy.run_path(str(data / "en/feedback/score.py"))["score"]
    with gzip.open(data / "translated/test.jsonl.gz") as lines:
        labelled = list(map(json.loads, lines))
    measures = ["F1", "F1 with aspect", "F1 with topic", "F1 with kind"]
    rows: dict[str, list[float]] = {}
    for lang in sorted({review["lang"] for review in labelled}):
        own = [review for review in labelled if review["lang"] == lang]
        results = rulekit.load(lang=lang).pipe(review["text"] for review in own)
        scores = score(own, [result.to_dict() for result in results])
        rows[lang] = [scores[measure] for measure in measures]
    rows["Mean"] = np.mean(list(rows.values()), 0).round(1).tolist()
    table(["Language", *measures], ([name, *row] for name, row in rows.items()))
    results = rulekit.load(lang="auto").pipe(review["text"] for review in labelled)
    told = sum(
        result.extra.get("read_in") == review["lang"]
        for review, result in zip(labelled, results, strict=True)
    )
    click.echo(f"\n--lang auto reads {told} of {len(labelled)} in the right language.")


@main.command()
@data_argument
def speed(data: Path) -> None:
    """Reviews a second of one core, on the translated training reviews."""
    with gzip.open(data / "translated/train.jsonl.gz") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    pipeline = rulekit.load(lang="auto")
    list(pipeline.pipe(texts[::40]))
    began = time.process_time()
    list(pipeline.pipe(texts))
    click.echo(f"{len(texts) / (time.process_time() - began):.0f} reviews a second")


def _hindi_scores(test: Path, model: Path | None) -> list[str]:
    scores = rulekit.evaluate(test, lang="hi", model=model, workers=1).to_dict()
    return [
        f"{100 * x:.1f}"
        for x in (scores["aspects"]["f1"], scores["polarity accuracy, gold aspects"])
    ]


def _labels(data: Path, splits: dict[str, Path], from_english: bool) -> list[object]:
    english = [data / "en/semeval2014/Laptop_Train_v2.xml"]
    return [
        *(english if from_english else [splits["train"], "--dev", splits["dev"]]),
        "--lang",
        "hi",
    ]


@main.command()
@data_argument
@work_argument
@english_option
@click.option("--translated", is_flag=True, help="Add M-ABSA's machine-translated English labels.")
@click.option("--encoder", help="Fine-tune this encoder instead, for four epochs.")
@click.option("--untrained", is_flag=True, help="Score the bundled model as it is.")
@click.option("--few", type=int, help="Train on so many Hindi sentences, with no development set.")
def hindi(
    data: Path,
    work: Path,
    from_english: bool,
    translated: bool,
    encoder: str | None,
    untrained: bool,
    few: int | None,
) -> None:
    """The default of 'train aspects', which goes on from the bundled multilingual model."""
    splits = split_reviews(data, work)
    labels = [
        *_labels(data, splits, from_english),
        *["--epochs", 4] * bool(from_english or encoder),
    ]
    labels += ["--encoder", encoder] * bool(encoder)
    labels += [data / f"hi/m_absa/{name}/train.txt" for name in ("laptop", "phone") if translated]
    name = Path(encoder or "best").name + "-en" * from_english + "-mt" * translated
    if few:
        name, labels = f"few-{few}", [first_sentences(splits["train"], few), "--lang", "hi"]
    model = None if untrained else trained(work / name, "aspects", *labels)
    table(["Aspect F1", "Polarity accuracy"], [_hindi_scores(splits["test"], model)])


@main.command()
@data_argument
@work_argument
@english_option
def hindi_paper(data: Path, work: Path, from_english: bool) -> None:
    """The paper's methods, on bilingual word vectors."""
    splits, parallel = split_reviews(data, work), write_parallel(data, work)
    sentiwordnet = data / "hi/hindi_sentiwordnet/HSWN_WN.txt"
    common = [
        "--lexicon",
        sentiwordnet,
        "--lexicon",
        data / "en/lexicons",
        "--wordnet",
        sentiwordnet,
    ]
    common += [*_labels(data, splits, from_english), *["--train-lang", "en"] * from_english]
    sources = [
        "--dictionary",
        data / "hi/muse_dictionary/hi-en.txt",
        "--monolingual",
        splits["train"],
    ]
    runs = ["E1 translate A3", "E1 no-translate A3", "E2 translate A3", "E3 translate A3"]

    def rows() -> Iterator[list[str]]:
        for run in [*runs, "E1 translate A1", "E1 translate A2"]:
            method, translate, architecture = run.split()
            vectors = trained(
                work / method, "embeddings", parallel, "--lang", "hi", "--method", method, *sources
            )
            options = ["--embeddings", vectors, f"--{translate}", "--architecture", architecture]
            model = trained(work / f"{run}{' en' * from_english}", "aspects", *common, *options)
            yield [run, *_hindi_scores(splits["test"], model)]

    table(["Method", "Aspect F1", "Polarity accuracy"], rows())


@main.command()
@data_argument
@work_argument
@click.argument("lang", type=click.Choice(list(CODE_MIXED)))
@click.option("--encoder", help="Add this encoder as a voter.")
def code_mixed(data: Path, work: Path, lang: str, encoder: str | None) -> None:
    """Weighted F1 on FIRE 2020's test set, of the default and of each voter."""
    from rulekit_sentiment.training import PAPER_VOTERS, weighted_f1
    from rulekit_sentiment.vote import FILE, Vote
    from rulekit_sentiment.voters import LOADERS, Text

    name, suffix = CODE_MIXED[lang]
    train, dev, test = (
        data / lang / f"fire2020/{name}_{s}.tsv" for s in ("train", "dev", f"test_{suffix}")
    )
    options = [train, "--dev", dev, "--lang", lang, *["--encoder", encoder] * bool(encoder)]
    model = Model.open(trained(work / f"{lang}{'-encoder' * bool(encoder)}", "sentiment", *options))
    labels, bag = model.read_json(FILE)["labels"], Bag.load(model)
    rows = read_column([test], LABEL_NAMES, None, None)
    texts, gold = [Text(text, bag) for text, _ in rows], [labels.index(label) for _, label in rows]
    names = [*PAPER_VOTERS, "maxent", *["encoder"] * bool(encoder)]
    logits = {n: np.stack(list(map(LOADERS[n](model, n), texts))) for n in names}
    teams = {n: [n] for n in names} | {"the paper's majority": list(PAPER_VOTERS)}
    scores: dict[str, Any] = {
        title: weighted_f1(Vote(labels, team, False, []), logits, gold)
        for title, team in teams.items()
    }
    scores["default"] = rulekit.evaluate(test, lang=lang, model=model.folder, workers=1).to_dict()[
        "weighted F1"
    ]
    table(list(scores), [[f"{score:.3f}" for score in scores.values()]])


if __name__ == "__main__":
    main()
