"""More reviews that are model-labelled by the guide of the feedback corpus.

``labels/unlabelled.jsonl.gz`` labels real reviews of the unlabelled corpora. It holds no text: each
line has the hash of a review, and its labels by offset. ``labels/made_up.jsonl.gz`` has records of
reviews that a model made up, for trades that the real ones lack.
"""

import json
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from rulekit.disk.text import open_text
from rulekit.gold import Gold, Labelled, Offsets, read_gold

LABELS = Path(__file__).with_name("labels")


def more_feedback(data: Path) -> list[Labelled]:
    """The made-up reviews, and the labelled ones that are found in the folder ``unlabelled``."""
    texts = (row["text"] for file in sorted(data.glob("unlabelled/*.gz")) for row in rows_of(file))
    return [*read_gold([LABELS / "made_up.jsonl.gz"]), *with_labels(texts, "unlabelled")]


def with_labels(texts: Iterable[str], name: str) -> Iterator[Labelled]:
    """The texts whose hash is in one of the files of labels."""
    labels = dict(rows_of(LABELS / f"{name}.jsonl.gz"))
    for text in texts:
        digest = sha256(text.encode(errors="replace")).hexdigest()[:16]
        if (rows := labels.pop(digest, None)) is not None:
            gold = (Gold(a and Offsets(*a), Offsets(*o), *rest) for a, o, *rest in rows)
            yield Labelled(text, tuple(gold), f"{name}: {digest}")


def rows_of(file: Path) -> list[Any]:
    with open_text(file) as lines:
        return list(map(json.loads, lines))


def respaced(text: str) -> str:
    """A tokenised text, about as it was typed."""
    text = re.sub(r"& # 34 ; ?|`` | ''", '"', text)
    return re.sub(r" (?=n't|'[a-z]|[,.!?;:%)])|(?<=[($]) ", "", text)
