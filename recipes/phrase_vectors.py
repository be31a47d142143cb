"""Build the bundled vectors for issues: python recipes/phrase_vectors.py DATA/en OUTPUT [CACHE]

Each word gets a vector such that a phrase's sum points where a sentence encoder's vector does,
paraphrases come together, and a linear layer can read a finding's topic.
"""

import gzip
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession, SessionOptions
from sklearn.decomposition import PCA
from tokenizers import Tokenizer
from torch.nn.functional import cross_entropy, normalize

from rulekit.display.quotes import excerpt
from rulekit.encoding.table import WordTable
from rulekit.linear import Floats
from rulekit.models import Model
from rulekit.summary.meanings import KIND, TABLE, TOPICS, Said, keys, unit
from rulekit.summary.terms import Terms
from rulekit.training.folders import training_into

TEACHER = "Xenova/all-MiniLM-L6-v2"
HELD_OUT = ("food_delivery", "airlines", "office_products", "clothing_shoes_and_jewelry")
"""Domains whose labels measure the report, and so are not trained on."""
WORDS, PAIRS, WIDTH, CLAUSES, STEPS = 12_000, 3000, 112, 60_000, 1500
lemmas = Terms("en").lemmas


def rows(file: Path) -> list[dict[str, Any]]:
    with gzip.open(file) as lines:
        return [row for row in map(json.loads, lines) if row["domain"] not in HELD_OUT]


def findings(file: Path) -> Iterator[tuple[Said, str, str]]:
    """Each with its topic, and its words in their order."""
    for row in rows(file):
        for item in row["opinions"]:
            spans = [item["aspect"], item["opinion"]]
            stated = sorted(filter(None, spans), key=lambda span: span["start"])
            start, end = excerpt(row["text"], stated[-1:])
            aspect, opinion = (span["text"] if span else "" for span in spans)
            phrase = " ".join(span["text"] for span in stated)
            yield Said(aspect, opinion, row["text"][start:end]), item["topic"], phrase


def clauses(data: Path) -> list[str]:
    """Short stretches of unlabelled reviews, equally many from each file."""
    chance, found = random.Random(1), []
    files = sorted((data / "unlabelled").glob("*.jsonl.gz"))
    for file in files:
        texts = [row["text"].lower().replace(" n't", "n't") for row in rows(file)]
        parts = (re.split(r"[.,;!?()\n]| but | and ", t) for t in texts[:: len(texts) // 9000 + 1])
        short = {part.strip() for part in chain(*parts) if 2 <= len(part.split()) <= 7}
        found += chance.sample(sorted(short), min(len(short), CLAUSES // len(files)))
    return found


def taught(texts: Sequence[str]) -> Floats:
    """The sentence encoder's vectors."""
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    tokenizer.no_padding()
    options = SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    encoder = InferenceSession(hf_hub_download(TEACHER, "onnx/model_quantized.onnx"), options)
    pieces = [tokenizer.encode(text).ids for text in texts]
    lengths, vectors = np.array(list(map(len, pieces))), np.zeros((len(texts), 384), np.float32)
    for length in set(lengths.tolist()):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, len(alike) // 64 + 1):
            ids = np.array([pieces[at] for at in batch])
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[batch] = encoder.run(None, inputs)[0].mean(1)
    return unit(vectors)


def main(data: Path, output: Path, cache: Path | None = None) -> None:
    labelled = list(findings(data / "feedback/train.jsonl.gz"))
    lines = Path(__file__).with_name("paraphrases.txt").read_text("utf-8").splitlines()[1:]
    families = [line.split("; ") for line in lines]
    written = list(chain(*families))
    phrases = [*sorted({phrase.lower() for *_, phrase in labelled}), *clauses(data)]
    counts = Counter(key for text in (*phrases, *written * 5) for key in keys(lemmas(text)))
    words = [key for key, count in counts.most_common() if "_" not in key and count > 1][:WORDS]
    pairs = Counter(k for t in (*phrases[:-CLAUSES], *written * 4) for k in keys(lemmas(t)))
    vocabulary = [*words, *[key for key, _ in pairs.most_common() if "_" in key][:PAIRS]]
    texts = [*words, *written, *phrases]
    teacher = np.load(cache) if cache and cache.exists() else taught(texts)
    if cache:
        np.save(cache, teacher)
    targets = unit(PCA(WIDTH, random_state=0).fit_transform(teacher))
    place = len(words)
    for family in families:
        members = targets[place : (place := place + len(family))]
        members[:] = unit(members + 2 * unit(members.mean(0)))

    numbers = {key: number for number, key in enumerate(vocabulary, 1)}

    def bags(some: Sequence[str], most: int) -> torch.Tensor:
        known = ([numbers[key] for key in keys(lemmas(text)) if key in numbers] for text in some)
        return torch.tensor([(row + [0] * most)[:most] for row in known])

    start = torch.zeros(len(vocabulary) + 1, WIDTH)
    start[1 : len(words) + 1] = torch.from_numpy(targets[: len(words)])
    table = torch.nn.EmbeddingBag.from_pretrained(start, False, mode="sum", padding_idx=0)
    topics = sorted({topic for _, topic, _ in labelled})
    head = torch.nn.Linear(3 * WIDTH, len(topics))
    inputs, wanted = bags(texts, 16), torch.from_numpy(targets)
    parts = [bags(part, 40) for part in zip(*(said for said, *_ in labelled), strict=True)]
    labels = torch.tensor([topics.index(topic) for _, topic, _ in labelled])
    torch.manual_seed(1)
    optimizer = torch.optim.Adam([*table.parameters(), *head.parameters()], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=STEPS)
    for _ in range(STEPS):
        some = torch.randint(len(texts), (1024,))
        some[:96] = len(words) + torch.randint(len(written), (96,))
        loss = 1 - (normalize(table(inputs[some])) * wanted[some]).sum(1).mean()
        some = torch.randint(len(labels), (256,))
        read = torch.cat([normalize(table(part[some])) for part in parts], 1)
        loss += 0.03 * cross_entropy(head(torch.dropout(read, 0.2, True)), labels[some])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    with training_into(output) as work:
        model = Model(work.staging, KIND, "en")
        WordTable.of(vocabulary, table.weight.detach().numpy()[1:]).save(model, TABLE)
        layer = {"weights": head.weight.detach().numpy().T, "bias": head.bias.detach().numpy()}
        model.write_arrays(TOPICS, layer)
        model.write_json(f"{TOPICS}.json", topics)
        model.save()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
