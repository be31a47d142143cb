"""Build the bundled vectors for grouping aspects: python recipes/aspect_vectors.py DATA/en OUTPUT

Each joins a word's CBOW vector from reviews, which knows what can stand in its place, with a
sentence encoder's vector of the word alone, which knows what it means.
"""

import re
import sys
from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

import rulekit
from rulekit.encoding.bilingual import KIND, Bilingual
from rulekit.encoding.table import WordTable
from rulekit.linear import Floats
from rulekit.models import Model
from rulekit.training.folders import training_into
from rulekit.training.word2vec import train_vectors
from rulekit_compact import BASE_ENCODER

WORDS, WIDTH = 20_000, 96


@torch.no_grad()
def meanings(words: list[str]) -> Floats:
    tokenizer, encoder = (
        AutoTokenizer.from_pretrained(BASE_ENCODER),
        AutoModel.from_pretrained(BASE_ENCODER),
    )
    rows = []
    for start in range(0, len(words), 256):
        batch = tokenizer(words[start : start + 256], padding=True, return_tensors="pt")
        rows.append(
            (encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        )
    return normalize(torch.cat(rows).numpy())  # type: ignore[no-any-return]


def main(data: Path, output: Path) -> None:
    reviews = rulekit.read_reviews(data / "unlabelled", text_column="text")
    texts = [
        list(map(sys.intern, re.findall(r"[a-z0-9]+", review.text.lower()))) for review in reviews
    ]
    table = train_vectors(texts, skip_gram=False, window=3)
    words = [word for word in table.rows if not word.isdigit()][:WORDS]
    parts = [
        normalize(part - part.mean(0)) for part in (normalize(table.lookup(words)), meanings(words))
    ]
    joined = PCA(WIDTH, random_state=0).fit_transform(np.hstack([0.8 * parts[0], parts[1]]))
    with training_into(output) as work:
        model = Model(work.staging, KIND, "en")
        Bilingual("en", "en", {"en": WordTable.of(words, normalize(joined))}, {}).save(model)
        model.save()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
