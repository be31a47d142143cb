"""Comparisons: python benchmarks/comparisons.py english|jindal|vietnamese DATA [WORK]

DATA holds the folders en and vi.
"""

import logging
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import click
from measuring import data_argument, table, work_argument

import rulekit
from rulekit.settings import PRESETS
from rulekit_comparisons.training import train_comparatives

CLASSIFIERS = ("maxent", "svm")


def percent(scores: Any, *names: str) -> list[str]:
    values = (scores.to_dict()[name] for name in names)
    return [f"{100 * (value['f1'] if isinstance(value, dict) else value):.1f}" for value in values]


@click.group(help=__doc__)
def main() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")


@main.command()
@data_argument
def english(data: Path) -> None:
    """The bundled model on the test sets of Camera-COQE and CompSent-19."""

    def row(preset: str) -> list[str]:
        coqe = rulekit.evaluate(data / "en/camera_coqe/test.txt", preset=preset)
        pairs = rulekit.evaluate(data / "en/compsent19/held-out-data.csv", preset=preset)
        preferred = percent(pairs, "preferred entity accuracy", "  decided by a comparison")
        return [preset, *percent(coqe, "sentence accuracy", "elements", "quintuples"), *preferred]

    header = ["Preset", "Sentence accuracy", "Element F1", "Quintuple F1", "Preferred", "Decided"]
    table(header, map(row, PRESETS))


@main.command()
@data_argument
@work_argument
def jindal(data: Path, work: Path) -> None:
    """Five-fold cross-validation on Jindal and Liu's sentences."""
    names = (
        "comparative sentences",
        "classifier: comparative sentences",
        "classifier: type accuracy",
    )

    def row(method: str) -> list[str]:
        scores = train_comparatives(
            data / "en/jindal_liu", work / "jindal", classifier=method, folds=5
        )
        return [method, *percent(scores, *names)]

    table(["Classifier", "Sentence F1", "Classifier alone", "Type accuracy"], map(row, CLASSIFIERS))


@main.command()
@data_argument
@work_argument
@click.option("--encoder", help="Train one model, on syllables, and fine-tune this encoder.")
@click.option("--epochs", default=14, help="Of the encoder.")
def vietnamese(data: Path, work: Path, encoder: str | None, epochs: int) -> None:
    """Trained on ComOM's train, and scored on its dev, which was the task's public test."""
    corpus, model = data / "vi/vlsp2023_comom", work / "comom"

    def rows() -> Iterator[list[str]]:
        choices = list(product(("syllables", "words"), CLASSIFIERS))
        for units, method in choices[:1] if encoder else choices:
            options: dict[str, Any] = {"units": units, "epochs": epochs}
            options["encoder"] = encoder or "none"
            train_comparatives(corpus / "train", model, lang="vi", classifier=method, **options)
            scores = rulekit.evaluate(corpus / "dev", lang="vi", model=model, workers=1)
            yield [
                units,
                method,
                *percent(scores, "comparative sentences", "elements", "quintuples"),
            ]

    table(["Units", "Classifier", "Sentence F1", "Element F1", "Quintuple F1"], rows())


if __name__ == "__main__":
    main()
