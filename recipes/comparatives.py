"""Train the bundled comparison miner: python recipes/comparatives.py DATA/en OUTPUT"""

import gzip
import json
import logging
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rulekit.encoding import ENCODER_FILE, TOKENIZER_FILE
from rulekit.gold import fingerprint
from rulekit.gold.comparisons import Compared, comparison_files, read_comparisons
from rulekit.pipeline.loading import make_context
from rulekit.training.folders import training_into
from rulekit_comparisons.examples import Example
from rulekit_comparisons.fitting import fit_miner
from rulekit_comparisons.miner import NONE
from rulekit_comparisons.training import prepare, start_model

UNLABELLED = {"hotels": 60, "restaurants": 200, "electronics_amazon": 60}


def read(data: Path, *names: str) -> list[Compared]:
    return [text for name in names for text in read_comparisons(comparison_files(data / name))]


def unlabelled(data: Path) -> Iterator[Compared]:
    for name, count in UNLABELLED.items():
        with gzip.open(data / f"unlabelled/{name}.jsonl.gz") as lines:
            for line in islice(lines, 1000, 1000 + count):
                yield Compared(json.loads(line)["text"], (), name, exact=False)


def is_plain(example: Example) -> bool:
    """Whether a sentence has no comparison, and no word of degree that is not vetoed."""
    sentence = example.sentence
    graded = (word for word in sentence.words if sentence.graph.degree(word))
    unvetoed = any(word not in sentence.matched.vetoed for word in graded)
    return example.type == NONE and not (unvetoed or sentence.matched.relations)


def main(data: Path, output: Path) -> None:
    held = read(data, "camera_coqe/test.txt", "compsent19/held-out-data.csv")
    banned = {fingerprint(text.text) for text in held}
    context = make_context()
    with training_into(output) as work:
        model = start_model(context, work.staging)

        def examples(texts: list[Compared]) -> list[Example]:
            fresh = [text for text in texts if fingerprint(text.text) not in banned]
            return [e for item in prepare(fresh, context, model) for e in item.examples]

        labelled = examples(
            read(data, "camera_coqe/train.txt", "camera_coqe/dev.txt", "compsent19/data.csv.gz")
        )
        plain = filter(is_plain, examples(list(unlabelled(data))))
        fit_miner([*labelled, *plain], model, "maxent")
        model.save(classifier="maxent")
    for name in (ENCODER_FILE, TOKENIZER_FILE):  # the bundled parser has them
        (output / name).unlink()


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    main(*map(Path, sys.argv[1:]))
