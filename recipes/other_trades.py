"""Reviews of trades that no training data covers, to measure how well a model carries over.

They are of online courses, airport lounges, a nappy bin, an antivirus program and a woodworking
router. ``labels/other_trades.jsonl.gz`` has their labels, which a model made by the guide.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from more_feedback import respaced, rows_of, with_labels

from rulekit.gold import Labelled


def other_trades(data: Path) -> list[Labelled]:
    return list(with_labels(_texts(data), "other_trades"))


def _texts(data: Path) -> Iterator[str]:
    for line in (data / "oats/coursera/tuples/dev.txt").read_text("utf-8").split("\n"):
        text = re.sub(r" ' (?=(s|t|m|ve|re|ll|d)\b)", "'", line.split("####")[0])
        yield respaced(text.replace(" - ", "-"))
    for name in ("Diaper Champ", "norton", "Hitachi router"):  # in runs of three sentences
        lines = (data / f"liu_reviews/9_products/{name}.txt").read_text("latin-1").split("\n")
        sentences = [line.split("##", 1)[1].strip() for line in lines if "##" in line]
        yield from (" ".join(sentences[at : at + 3]) for at in range(0, len(sentences), 3))
    yield from (row["text"] for row in rows_of(data / "aspect_ratings/skytrax_lounge.jsonl.gz"))
