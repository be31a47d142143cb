"""The report's topics and categories: python benchmarks/issues.py topics|categories DATA WORK"""

import csv
import gzip
import json
import random
import re
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

import click
from measuring import data_argument, table, work_argument, write_reviews

import rulekit

HELD_OUT = ("office_products", "clothing_shoes_and_jewelry")
"""The bundled scorers were not trained on the reviews that the feedback has of these."""
Row = dict[str, Any]


def held_out(data: Path, work: Path, domain: str) -> tuple[list[Row], Path]:
    """A domain's labelled training and development reviews, and their results."""
    rows: list[Row] = []
    for split in ("train", "dev"):
        with gzip.open(data / f"feedback/{split}.jsonl.gz") as lines:
            rows += [row for row in map(json.loads, lines) if row["domain"] == domain]
    if not (results := work / f"{domain}.jsonl").exists():
        rulekit.extract(write_reviews(work / "in.jsonl", (row["text"] for row in rows)), results)
    return rows, results


def labelled(row: Row, complaints: bool = False) -> set[str]:
    """The topics of a review's labels."""
    own = (one for one in row["opinions"] if not one["other"] and one["polarity"] != "neutral")
    return {
        one["topic"]
        for one in own
        if not complaints or (one["polarity"] == "negative" and one["kind"] != "request")
    }


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@data_argument
@work_argument
def topics(data: Path, work: Path) -> None:
    """The five topics with the most complaining reviews, but for overall, against the labels'."""
    lines: list[list[Any]] = []
    for domain in HELD_OUT:
        rows, results = held_out(data, work, domain)
        gold = Counter(topic for row in rows for topic in labelled(row, True) - {"overall"})
        found = Counter(
            {row["topic"]: row["complaints"] for row in rulekit.report(results)["topics"]}
        )
        del found["overall"]
        wanted, listed = ([topic for topic, _ in counts.most_common(5)] for counts in (gold, found))
        errors = [100 * abs(found[topic] / gold[topic] - 1) for topic in wanted]
        pairs = ", ".join(f"{topic} {found[topic]}/{gold[topic]}" for topic in wanted)
        same, near = len({*wanted} & {*listed}), sum(error <= 20 for error in errors)
        lines.append([domain, len(rows), same, near, round(fmean(errors), 1), pairs])
    means = [round(fmean(line[at] for line in lines), 2) for at in (2, 3, 4)]
    header = ["Domain", "Reviews", "Of the five", "Within 20%", "Mean error, %", "Found/labelled"]
    table(header, [*lines, ["Mean", "", *means, ""]])


@main.command()
@data_argument
@work_argument
def categories(data: Path, work: Path) -> None:
    """Each domain's six commonest topics as categories, with three words of the guide for each."""
    guide = (data / "feedback/GUIDE.md").read_text("utf-8")
    covers = dict(re.findall(r"\| `(\w+)` \| (.*) \|", guide))
    lines = []
    for domain in HELD_OUT:
        rows, results = held_out(data, work, domain)
        usual = Counter(topic for row in rows for topic in sorted(labelled(row) - {"overall"}))
        names, chance = [topic for topic, _ in usual.most_common(6)], random.Random(1)
        with (file := work / "categories.csv").open("w", newline="") as stream:
            words = {name: re.split("[,;:]", covers[name]) for name in names}
            some = ([n, ",".join(chance.sample(w, min(3, len(w))))] for n, w in words.items())
            csv.writer(stream).writerows([["category", "examples"], *some])
        ids = [result.id for result in rulekit.read_results(results)]
        pairs = zip(ids, rows, strict=True)
        gold = {(id_, topic) for id_, row in pairs for topic in labelled(row) if topic in names}
        sorted_ = rulekit.report(results, categories=file)["topics"]
        found = {(id_, r["topic"]) for r in sorted_ if r["topic"] in names for id_ in r["ids"]}
        lines.append([domain, *(f"{100 * len(gold & found) / len(x):.0f}" for x in (found, gold))])
    table(["Domain", "Precision", "Recall"], lines)


if __name__ == "__main__":
    main()
