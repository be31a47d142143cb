"""More reviews, model-labelled by the feedback guide, from the unlabelled corpora.

``more_feedback.jsonl`` holds no text: each line has the hash of a review, and its labels by offset.
"""

import json
from hashlib import sha256
from pathlib import Path

from rulekit.files.text import open_text
from rulekit.gold import Gold, Labelled, Offsets

LABELS = Path(__file__).with_suffix(".jsonl")


def digest(text: str) -> str:
    """What stands for a review in the file of labels."""
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def more_feedback(data: Path) -> list[Labelled]:
    """The labelled reviews that are found in the folder ``unlabelled``."""
    labels = dict(map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()))
    reviews = []
    for file in sorted(data.glob("unlabelled/*.jsonl.gz")):
        with open_text(file) as lines:
            for text in (json.loads(line)["text"] for line in lines):
                if (rows := labels.pop(digest(text), None)) is not None:
                    gold = (Gold(a and Offsets(*a), Offsets(*o), *rest) for a, o, *rest in rows)
                    reviews.append(Labelled(text, tuple(gold), f"{LABELS.name}: {digest(text)}"))
    return reviews
