"""What the benchmarks share: the raw reviews, a timed command, and Markdown tables."""

import gzip
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil

RAW = ("electronics_amazon", "electronics_flipkart", "hotels", "restaurants")
RULEKIT = (sys.executable, "-m", "rulekit")
data_argument = click.argument("data", type=click.Path(exists=True, path_type=Path))
work_argument = click.argument("work", type=click.Path(path_type=Path))


def raw_reviews(
    data: Path, count: int, names: Sequence[str] = RAW, longest: int = 10**9
) -> list[str]:
    """A fixed sample that draws on each file in turn. It repeats reviews if they run out."""
    pools = []
    for name in names:
        with gzip.open(data / "unlabelled" / f"{name}.jsonl.gz") as lines:
            texts = [
                text for line in lines if len((text := json.loads(line)["text"]).split()) <= longest
            ]
        random.Random(1).shuffle(texts)
        pools.append(texts)
    ranked = sorted((at, n, text) for n, pool in enumerate(pools) for at, text in enumerate(pool))
    return [ranked[at % len(ranked)][2] for at in range(count)]


def write_reviews(file: Path, texts: Iterable[str]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return file


def count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


class Cost(NamedTuple):
    """Wall time, and the peak memory of the largest process."""

    seconds: float
    megabytes: float


def timed(*arguments: object, python: str = sys.executable) -> Cost:
    """Run a rulekit command, start-up included."""
    began, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        [python, *RULEKIT[1:], *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    with ThreadPoolExecutor(1) as waiter:
        ended = waiter.submit(lambda: (process.wait(), time.perf_counter()))
        # Looking takes time from the command, so it is done often only while the run is young.
        while not wait([ended], min(0.02 + (time.perf_counter() - began) / 4, 0.5)).done:
            with suppress(psutil.NoSuchProcess):
                own = psutil.Process(process.pid)
                peak = max(peak, *(p.memory_info().rss for p in (own, *own.children())))
    status, end = ended.result()
    if status:
        raise click.ClickException(f"failed: rulekit {' '.join(map(str, arguments))}")
    return Cost(end - began, peak / 2**20)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is known."""
    click.echo(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        click.echo(f"| {' | '.join(map(str, row))} |")


def trained(folder: Path, *arguments: object) -> Path:
    """The model in a folder, after ``rulekit train`` if it is not there yet."""
    if not (folder / "manifest.json").exists():
        began = time.perf_counter()
        subprocess.run([*RULEKIT, "train", *map(str, arguments), "-o", folder], check=True)
        click.echo(f"Trained {folder.name} in {time.perf_counter() - began:.0f} s.", err=True)
    return folder
