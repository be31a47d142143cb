"""Ratings and groups: python benchmarks/ratings.py hotels|seats|groups DATA [WORK]"""

import gzip
import json
import logging
import random
from collections import Counter
from pathlib import Path
from typing import Any
from zlib import crc32

import click
import numpy as np
from measuring import data_argument, table, work_argument
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

import rulekit
from rulekit.files.semeval import sentences
from rulekit.pipeline.loading import make_context
from rulekit.summary.groups import Grouper

SEEDS = {
    "tripadvisor_lara": {
        "value": "value, price, rate, money, deal, cost",
        "rooms": "room, suite, bed, view, bathroom",
        "location": "location, neighborhood, walk, distance, subway, street",
        "cleanliness": "clean, dirty, cleanliness, smell, stain, housekeeping",
        "front_desk": "front desk, check in, reception, receptionist, reservation",
        "service": "service, staff, concierge, breakfast, manager",
        "business_service": "internet, wifi, business center, computer, conference",
    },
    "skytrax_seat": {
        "seat_legroom": "legroom, leg room, leg, knee, pitch",
        "seat_recline": "recline, reclining, sleep",
        "seat_width": "width, wide, narrow, shoulder, armrest",
        "aisle_space": "aisle, trolley",
        "viewing_tv": "tv, screen, entertainment, ife, movie",
        "power_supply": "power, socket, usb, outlet",
        "seat_storage": "storage, pocket, locker, bin",
    },
}
MOST_TRAINING = 7000
Row = dict[str, Any]


def split(data: Path, name: str) -> dict[str, list[Row]]:
    """By the CRC-32 of the hotel or airline, modulo 10: 0 and 1 test, 2 develops."""
    parts: dict[str, list[Row]] = {"train": [], "dev": [], "test": []}
    with gzip.open(data / f"aspect_ratings/{name}.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            digit = crc32(row["product"].encode()) % 10
            if row["rating"] is not None:
                parts["test" if digit < 2 else "dev" if digit == 2 else "train"].append(row)
    random.Random(1).shuffle(parts["train"])
    return parts | {"train": parts["train"][:MOST_TRAINING]}


def aspect_stars(rows: list[Row], names: list[str]) -> Any:
    return np.array([[row["aspects"][name] for name in names] for row in rows], float)


def figures(found: Any, gold: Any) -> list[str]:
    """RMSE, and the mean Pearson correlation within each review and across reviews."""

    def correlation(ours: Any, theirs: Any) -> str:
        pairs = [(a[~np.isnan(b)], b[~np.isnan(b)]) for a, b in zip(ours, theirs, strict=True)]
        varied = [(a, b) for a, b in pairs if len(set(b)) > 1]
        values = [np.corrcoef(a, b)[0, 1] if np.ptp(a) > 1e-9 else 0 for a, b in varied]
        return f"{np.mean(values):.2f}"

    error = np.sqrt(np.nanmean((found - gold) ** 2))
    return [f"{error:.3f}", correlation(found, gold), correlation(found.T, gold.T)]


def baselines(train: list[Row], test: list[Row], names: list[str]) -> dict[str, Any]:
    """Predictions on the aspects' scale, which is 1 to 5 whatever the overall one is."""
    top = max(row["rating"] for row in train)
    overall, truth = (
        np.array([1 + 4 * (r["rating"] - 1) / (top - 1) for r in x]) for x in (train, test)
    )
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    seen, unseen = (
        words.fit_transform(r["text"] for r in train),
        words.transform(r["text"] for r in test),
    )

    def ridge(stars: Any) -> Any:
        known = ~np.isnan(stars)
        return Ridge(1.0).fit(seen[known], stars[known]).predict(unseen).clip(1, 5)

    return {
        "Copying the true overall stars": np.outer(truth, np.ones(len(names))),
        "Copying a TF-IDF ridge prediction of them": np.outer(ridge(overall), np.ones(len(names))),
        "Ridge trained on the aspect stars": np.stack(
            list(map(ridge, aspect_stars(train, names).T)), 1
        ),
    }


def predictions(ratings: list[Row], names: list[str], top: float, guessed: bool) -> Any:
    """An aspect that is not mentioned stands at its guess, or else at the overall rating."""
    rows = [
        [
            one["aspects"].get(name, {}).get("rating")
            or (one["guessed"] if guessed else {}).get(name, one["overall"])
            for name in names
        ]
        for one in ratings
    ]
    return 1 + 4 * (np.array(rows) - 1) / (top - 1)


def run(data: Path, work: Path, name: str, complete: bool) -> None:
    from rulekit_ratings.training import train_ratings

    parts, names = split(data, name), list(SEEDS[name])
    work.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"text": row["text"], "stars": row["rating"]}) for row in parts["train"])
    (work / "train.jsonl").write_text("\n".join(lines))
    (work / "seeds.tsv").write_text(
        "group\tterm\n" + "\n".join(map("\t".join, SEEDS[name].items()))
    )
    if not (work / name / "manifest.json").exists():
        train_ratings(work / "train.jsonl", work / name, groups=work / "seeds.tsv")
    test = [row for row in parts["test"] if not complete or all(row["aspects"].values())]
    results = rulekit.load(model=work / name).pipe((row["text"] for row in test), workers=None)
    top = max(row["rating"] for row in parts["train"])
    found = baselines(parts["train"], test, names)
    ratings = [result.extra["ratings"] for result in results]
    found["rulekit, with the overall rating for the unmentioned"] = predictions(
        ratings, names, top, False
    )
    found["rulekit, with its guess for the unmentioned"] = predictions(ratings, names, top, True)
    header = [
        f"{len(parts['train']):,} / {len(test):,} reviews",
        "RMSE",
        "Within reviews",
        "Across reviews",
    ]
    table(
        header,
        ([title, *figures(rows, aspect_stars(test, names))] for title, rows in found.items()),
    )


@click.group(help=__doc__)
def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")


@main.command()
@data_argument
@work_argument
def hotels(data: Path, work: Path) -> None:
    """TripAdvisor, scored on the reviews that rate all seven aspects."""
    run(data, work, "tripadvisor_lara", complete=True)


@main.command()
@data_argument
@work_argument
def seats(data: Path, work: Path) -> None:
    """Skytrax seats, with the same settings."""
    run(data, work, "skytrax_seat", complete=False)


def b_cubed(groups: list[str], classes: list[str]) -> list[str]:
    """Precision, recall and F1: how far each mention's group and class hold the same mentions."""
    both = Counter(zip(groups, classes, strict=True))
    precision, recall = (
        sum(n * n / sizes[pair[side]] for pair, n in both.items()) / len(groups)
        for side, sizes in enumerate((Counter(groups), Counter(classes)))
    )
    return [
        f"{100 * x:.1f}" for x in (precision, recall, 2 * precision * recall / (precision + recall))
    ]


@main.command()
@data_argument
@click.option("--file", default="EN_REST_SB1_TEST.xml.gold")
def groups(data: Path, file: str) -> None:
    """Groups of SemEval-2016's restaurant targets, against their categories."""
    grouper = Grouper(make_context())
    labels = [
        (grouper.term(label.attrib["target"]), label.attrib["category"])
        for sentence in sentences(data / "semeval2016" / file)
        for label in sentence.iter("Opinion")
        if label.attrib["target"] != "NULL"
    ]
    terms, categories = (list(column) for column in zip(*labels, strict=True))
    grouped = grouper.group(Counter(terms), {})
    ways = {"By lemma": terms, "By lemma and vectors": [grouped[term] for term in terms]}
    entities = [category.partition("#")[0] for category in categories]
    header = ["Grouping", "Groups", "Category P", "R", "F1", "Entity P", "R", "F1"]
    table(
        header,
        ([n, len(set(g)), *b_cubed(g, categories), *b_cubed(g, entities)] for n, g in ways.items()),
    )


if __name__ == "__main__":
    main()
