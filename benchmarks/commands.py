"""At three sizes: python benchmarks/commands.py all|training|files|report DATA WORK"""

import datetime as dt
import json
import os
import random
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import click
from measuring import (
    count_words,
    data_argument,
    raw_reviews,
    table,
    timed,
    work_argument,
    write_reviews,
)

import rulekit
from rulekit.files.writers import WRITERS
from rulekit.graph import Graph, to_conllu

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
COMMANDS = {
    "extract": "extract in.jsonl -o out.jsonl",
    "extract --lang auto": "extract in.jsonl --lang auto -o auto.jsonl",
    "parse": "parse in.jsonl -o out.conllu",
    "learn": "learn in.jsonl -o learned",
    "evaluate": "evaluate out.jsonl",
    "rules search": "rules search A[lemma=price] in.jsonl",
    "rules diff": "rules diff in.jsonl --after mine.yaml",
    "rules score": "rules score out.jsonl",
    "rules mine": "rules mine out.jsonl -o mined",
    "group": "group out.jsonl -o groups.tsv",
    "compare": "compare out.jsonl",
    "report": "report out.jsonl -o report.html",
    "report --categories": "report out.jsonl --categories categories.csv -o report.xlsx",
}
WITHOUT_REVIEWS = {
    "rules check": "rules check mine.yaml",
    "rules test": "rules test mine.yaml",
    "rules explain": "rules explain Wonderful!",
}
TRAINING = {
    "triplets": "out.jsonl --epochs 1",
    "aspects": "out.jsonl --epochs 1",
    "fusion": "out.jsonl",
    "comparatives": "out.jsonl",
    "sentiment": "starred.jsonl --label-column stars --epochs 1",
    "ratings": "starred.jsonl",
    "embeddings": "parallel.tsv --lang xx",
    "parser": "out.conllu --epochs 1",
}
FILTERS = [
    ["#search", "value", "the"],
    ["#search", "value", "no such words"],
    ["#search", "value", ""],
    ["[aria-label=From]", "value", "2022-03-01"],
    ["fieldset input", "checked", True],
    ["fieldset input", "checked", False],
    ["[aria-label=Kind]", "value", "0"],
]
FILTERING = """([selector, property, value]) => {
  const control = document.querySelector(selector), began = performance.now();
  control[property] = value;
  control.dispatchEvent(new Event("input", {bubbles: true}));
  document.body.getBoundingClientRect();
  return performance.now() - began;
}"""


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("all")
@data_argument
@work_argument
def everything(data: Path, work: Path) -> None:
    """Seconds on one review, on 10,000 words and on 100,000, of short reviews and of long ones."""
    short, long = raw_reviews(data, 12_000, longest=20), raw_reviews(data, 1000, ["hotels"])
    inputs = {"1 review": short[:1]}
    for name, texts in (("short", short), ("long", long)):
        count = len(texts) * 100_000 // count_words(texts)
        inputs |= {f"{count // share:,} {name}": texts[: count // share] for share in (10, 1)}
    seconds: dict[str, list[str]] = {name: [] for name in COMMANDS}
    work = work.resolve()
    for number, texts in enumerate(inputs.values()):
        shutil.rmtree(folder := work / f"size-{number}", ignore_errors=True)
        folder.mkdir(parents=True)
        os.chdir(folder)
        os.environ["RULEKIT_CACHE_DIR"] = "cache"
        write_reviews(Path("in.jsonl"), texts)
        shutil.copyfile(EXAMPLES / "my-rules.yaml", "mine.yaml")
        shutil.copyfile(EXAMPLES / "categories.csv", "categories.csv")
        for name, command in COMMANDS.items():
            seconds[name].append(f"{timed(*command.split()).seconds:.1f}")
    table(["Command", *inputs], ([f"`{name}`", *row] for name, row in seconds.items()))
    costs = ((name, timed(*command.split())) for name, command in WITHOUT_REVIEWS.items())
    table(["Command", "Seconds"], ([f"`{name}`", f"{cost.seconds:.1f}"] for name, cost in costs))


@main.command()
@data_argument
@work_argument
def training(data: Path, work: Path) -> None:
    """Seconds for each kind of train, on rulekit's own labels of short reviews."""
    sizes, work = (100, 250, 2500), work.resolve()
    texts = raw_reviews(data, sizes[-1], longest=40)
    seconds: dict[str, list[str]] = {kind: [] for kind in TRAINING}
    for size in sizes:
        shutil.rmtree(folder := work / f"training-{size}", ignore_errors=True)
        rulekit.extract(write_reviews(folder / "in.jsonl", texts[:size]), folder / "out.jsonl")
        os.chdir(folder)
        rulekit.parse("in.jsonl", "out.conllu")
        starred, parallel = [], ["xx\ten"]
        for result in rulekit.read_results("out.jsonl"):
            stars = round(3 + 2 * (result.sentiment.score if result.sentiment else 0))
            starred.append(json.dumps({"text": result.text, "stars": stars}))
            line = " ".join(result.text.replace('"', "").split())
            parallel.append(f"{line[::-1]}\t{line}")
        Path("starred.jsonl").write_text("\n".join(starred))
        Path("parallel.tsv").write_text("\n".join(parallel))
        for kind, options in TRAINING.items():
            cost = timed("train", kind, *options.split(), "-o", kind)
            seconds[kind].append(f"{cost.seconds:.1f}")
    header = ["Kind", *(f"{size:,} reviews" for size in sizes)]
    table(header, ([f"`{kind}`", *row] for kind, row in seconds.items()))


@main.command()
@data_argument
@work_argument
def files(data: Path, work: Path) -> None:
    """Microseconds a review for each format, to write results and to read the file as reviews."""
    work.mkdir(parents=True, exist_ok=True)
    results = list(rulekit.load().pipe(raw_reviews(data, 200, longest=60)))
    parsed = [replace(r, conllu=to_conllu(r.graph or Graph(r.text), r.id)) for r in results]

    def costs(suffix: str, count: int) -> list[str]:
        file, began = work / f"results{suffix}", time.perf_counter()
        with file.open("wb") as stream:
            rows = parsed if WRITERS[suffix].needs_conllu else results
            WRITERS[suffix].write(islice(cycle(rows), count), stream)
        written = time.perf_counter()
        sum(1 for _ in rulekit.read_reviews(file, text_column="text"))
        return [f"{1e6 * s / count:,.0f}" for s in (written - began, time.perf_counter() - written)]

    def row(suffix: str) -> list[str]:
        costs(suffix, 1)  # for the imports
        return [suffix, *costs(suffix, 1000), *costs(suffix, 10_000)]

    header = ["Format", "Write 1,000", "Read", "Write 10,000", "Read"]
    table(header, map(row, (".jsonl", ".csv", ".xlsx", ".parquet", ".conllu")))


@main.command()
@data_argument
@work_argument
@click.option("--reviews", default=50_000)
@click.option("--distinct", default=2000)
def report(data: Path, work: Path, reviews: int, distinct: int) -> None:
    """The records of ``distinct`` reviews are repeated, with random stars, dates and products.

    Each copy gets a last sentence of its own, so that none counts as a repeat.
    """
    from playwright.sync_api import sync_playwright

    work.mkdir(parents=True, exist_ok=True)
    if not (few := work / "out.jsonl").exists():
        write_reviews(work / "in.jsonl", raw_reviews(data, distinct))
        rulekit.extract(work / "in.jsonl", few)
    records, chance = list(map(json.loads, few.read_bytes().splitlines())), random.Random(1)

    def lines() -> Iterator[str]:
        for number, record in enumerate(islice(cycle(records), reviews)):
            date = str(dt.date(2022, 1, 1) + dt.timedelta(chance.randrange(1000)))
            fields = {
                "stars": chance.randint(1, 5),
                "date": date,
                "product": f"P{chance.randrange(200)}",
            }
            text = f"{record['text']}\nOrder {number}."
            yield json.dumps(record | {"id": str(number), "text": text, "fields": fields}) + "\n"

    with (work / "many.jsonl").open("w") as stream:
        stream.writelines(lines())
    cost = timed("report", work / "many.jsonl", "-o", work / "report.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        page.goto((work / "report.html").resolve().as_uri())
        page.wait_for_selector("#issues")
        opening = time.perf_counter() - began
        shown = page.locator("#overview dd").first.inner_text()
        slowest = max(page.evaluate(FILTERING, change) for change in FILTERS) / 1000
    size = (work / "report.html").stat().st_size / 1e6
    header = ["Reviews on the page", "Opinions", "Seconds to build", "Peak MB", "Page MB"]
    opinions = sum(len(record["opinions"]) for record in islice(cycle(records), reviews))
    row = [shown, f"{opinions:,}", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}", f"{size:.1f}"]
    table(
        [*header, "Seconds to open", "Slowest filter"], [[*row, f"{opening:.1f}", f"{slowest:.2f}"]]
    )


if __name__ == "__main__":
    main()
