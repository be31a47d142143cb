"""Long runs: python benchmarks/long_runs.py scaling|kills DATA WORK"""

import filecmp
import random
import subprocess
import time
from pathlib import Path

import click
from measuring import (
    RULEKIT,
    count_words,
    data_argument,
    raw_reviews,
    table,
    timed,
    work_argument,
    write_reviews,
)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@data_argument
@work_argument
@click.option("--longest", default=12, help="The most words in a review.")
def scaling(data: Path, work: Path, longest: int) -> None:
    """Ten times the reviews, twice the workers, and a local Dask cluster."""
    from distributed import LocalCluster

    texts = raw_reviews(data, 10_000, longest=longest)
    small = write_reviews(work / "small.jsonl", texts)
    # Trailing spaces make each copy another text, so that no result is reused.
    large = write_reviews(work / "large.jsonl", (t + " " * n for n in range(10) for t in texts))
    costs = {
        "10,000 reviews, one worker": timed(
            "extract", small, "-o", work / "one.jsonl", "--workers", 1
        ),
        "10,000 reviews, two workers": timed(
            "extract", small, "-o", work / "two.jsonl", "--workers", 2
        ),
        "100,000 reviews, two workers": timed(
            "extract", large, "-o", work / "all.jsonl", "--workers", 2
        ),
    }
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        cost = timed(
            "extract", small, "-o", work / "far.jsonl", "--cluster", cluster.scheduler_address
        )
    rows = [[name, f"{c.seconds:.1f}", f"{c.megabytes:.0f}"] for name, c in costs.items()]
    rows.append(["10,000 reviews, two Dask workers", f"{cost.seconds:.1f}", "-"])
    table(
        [
            f"Run ({count_words(texts) / len(texts):.0f} words a review)",
            "Seconds",
            "Peak MB, largest process",
        ],
        rows,
    )
    same = all(
        filecmp.cmp(work / "one.jsonl", work / name, shallow=False)
        for name in ("two.jsonl", "far.jsonl")
    )
    click.echo(f"\nThe same bytes from one worker, two and Dask: {same}")


@main.command()
@data_argument
@work_argument
def kills(data: Path, work: Path) -> None:
    """Kill a run at a random moment and resume it, twenty times, in each output format by turns."""
    file = write_reviews(work / "kills.jsonl", raw_reviews(data, 4000, longest=25))
    formats = ("jsonl", "csv", "xlsx", "parquet", "conllu")
    seconds = {
        name: timed("extract", file, "-o", work / f"whole.{name}").seconds for name in formats
    }
    chance = random.Random(1)
    killed = resumed = same = 0
    while killed < 20:
        name = formats[killed % len(formats)]
        output = work / f"killed.{name}"
        output.unlink(missing_ok=True)
        process = subprocess.Popen(
            [*RULEKIT, "extract", file, "-o", output], stderr=subprocess.DEVNULL
        )
        time.sleep(chance.uniform(0.3, 1) * seconds[name])
        process.kill()
        if process.wait():
            killed += 1
            resumed += any(f.stat().st_size for f in work.glob(f".{output.name}.partial/*.part"))
            timed("extract", file, "-o", output, "--resume")
            same += filecmp.cmp(output, work / f"whole.{name}", shallow=False)
    table(["Kills", "With work to resume", "Ended in the same bytes"], [[killed, resumed, same]])


if __name__ == "__main__":
    main()
