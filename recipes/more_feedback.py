"""More reviews that are model-labelled by the guide of the feedback corpus.

``labels/unlabelled.jsonl.gz`` labels real reviews of the unlabelled corpora. It holds no text: each
line has the hash of a review, and its labels by offset. ``labels/made_up.jsonl.gz`` has records of
reviews that a model made up, for trades that the real ones lack.
"""

import gzip
import json
from hashlib import sha256
from pathlib import Path

from rulekit.gold import Gold, Labelled, Offsets, read_gold

LABELS = Path(__file__).with_name("labels")


def more_feedback(data: Path) -> list[Labelled]:
    """The made-up reviews, and the labelled ones that are found in the folder ``unlabelled``."""
    with gzip.open(LABELS / "unlabelled.jsonl.gz") as lines:
        labels = dict(map(json.loads, lines))
    reviews = read_gold([LABELS / "made_up.jsonl.gz"])
    for file in sorted(data.glob("unlabelled/*.jsonl.gz")):
        with gzip.open(file) as lines:
            for text in (json.loads(line)["text"] for line in lines):
                digest = sha256(text.encode(errors="replace")).hexdigest()[:16]
                if (rows := labels.pop(digest, None)) is not None:
                    gold = (Gold(a and Offsets(*a), Offsets(*o), *rest) for a, o, *rest in rows)
                    reviews.append(Labelled(text, tuple(gold), f"{file.name}: {digest}"))
    return reviews
