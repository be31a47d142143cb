"""Rebuild the multilingual model: python recipes/multilingual.py DATA WORK

DATA holds the folders ``en`` and ``translated``. WORK holds checkpoints, and a rerun resumes from
them. The model is written into the plugin of this checkout, which must be installed with
``pip -e``. The recipe also needs ``pip install wordfreq``.
"""

import gzip
import json
import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import torch
from corpora import FOR_FUSION, LATE, Corpora
from more_feedback import LABELS
from shrinking import shrink
from tokenizers import Regex, normalizers, pre_tokenizers

from rulekit.api.gold import Labelled, read_gold
from rulekit.api.lexicons import Lexicons
from rulekit.api.models import Model, Pieces
from rulekit.api.networks import MULTILINGUAL, Schedule, TunedEncoder, fit
from rulekit.api.text import WordsParser, WordSplitter
from rulekit.api.training import FUSION_FILE, fit_fusion, make_context
from rulekit.opinions.weights import Weights
from rulekit_bilstm.decoding import FINDINGS, TERMS
from rulekit_bilstm.examples import Example, examples
from rulekit_bilstm.saving import freeze_features, save_scorers
from rulekit_bilstm.task import ScorerTask
from rulekit_multilingual import FOLDER, SPLITTER, TRAINED, UNTRAINED
from rulekit_multilingual.splitting import UNSPACED, Cutter

LAYERS, FROZEN = 10, 3
"""The top layers go, for speed. The lowest stay as they are, which keeps the languages aligned."""
PHASES = {
    "first": (Schedule(1, 1, 600, 2e-4, 2e-3), {"english": 1, "translated": 1.4}),
    "second": (
        Schedule(3, 3, 600, 1.8e-4, 1.2e-3, seed=2),
        {"english": 0.25, "more": 0.16, "terms": 0.12, "translated": 1, "made up": 1},
    ),
}
"""Each phase's schedule, and how often an epoch has each corpus."""


def read_corpora(data: Path) -> dict[str, list[Labelled]]:
    """Whole domains are held out, so that no held translation's original is trained on."""
    english, file = Corpora(data / "en"), data / "translated/train.jsonl.gz"
    with gzip.open(file) as lines:
        held = {row["text"] for row in map(json.loads, lines) if row["domain"] in FOR_FUSION}
    translated = read_gold([file])
    return {
        "english": [*english.feedback, *english.domains(LATE)],
        "english held": english.domains(FOR_FUSION),
        "more": english.more_feedback,
        "terms": [review for part in english.by_people[:2] for review in part.reviews],
        "translated": [review for review in translated if review.text not in held],
        "translated held": [review for review in translated if review.text in held],
        "made up": read_gold([LABELS / "multilingual.jsonl.gz"]),
    }


def start_encoder() -> TunedEncoder:
    encoder = TunedEncoder(MULTILINGUAL)
    body, tokenizer = encoder.body, encoder.pieces.tokenizer
    body.encoder.layer, body.pooler = body.encoder.layer[:LAYERS], None
    body.config.num_hidden_layers = LAYERS
    for part in (encoder.shapes, body.embeddings, body.encoder.layer[:FROZEN]):
        part.requires_grad_(False)
    for module in body.encoder.layer[:FROZEN].modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    # Each word comes with a space before it, which these never had in pre-training.
    joined = Regex(rf"\A (?=[{UNSPACED}.,!?:;)\u3001\u3002\u060c\u061f\u0964])")
    steps = [normalizers.NFKC(), normalizers.Replace(joined, "")]
    tokenizer.normalizer = normalizers.Sequence(steps)
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
    encoder.pieces = Pieces(tokenizer)
    return encoder


def train(corpora: dict[str, list[Labelled]], work: Path) -> None:
    """The embeddings shrink after the first phase, and the second learns to live with that."""
    torch.manual_seed(1)
    encoder, features = start_encoder(), freeze_features(Lexicons([]), FOLDER, syntax=False)

    class Splitting(WordsParser):
        def splitter(self) -> WordSplitter:
            return WordSplitter(Lexicons([]), Cutter(encoder.pieces.tokenizer))

    def windows(name: str) -> list[Example]:
        parser = Splitting(make_context())
        parser.load()
        return [
            replace(example, convention=TERMS if name == "terms" else FINDINGS)
            for review in corpora[name]
            for graph in parser.parse([review.text])
            for example in examples(review, graph, features, encoder.pieces)
        ]

    task = None
    for phase, (schedule, times) in PHASES.items():
        parts, development = [(windows(n), t) for n, t in times.items()], windows("translated held")
        task = task or ScorerTask(encoder.width, features.width, parts, development)
        task.corpora, task.development = parts, development
        fit(encoder, [task], schedule, work / f"{phase}.safetensors")
        if phase == "first":
            texts = (r.text for name in ("english", "translated", "made up") for r in corpora[name])
            shrink(encoder, texts, (*TRAINED, "en"), (*UNTRAINED, "sh"))
    assert task is not None
    save_scorers(task, FOLDER)
    Model(FOLDER, "triplets", "mul", encoder.save(FOLDER), SPLITTER).save()


def fusion(work: Path, english: Sequence[Labelled], others: Sequence[Labelled]) -> Any:
    """Weigh the rules in English, where there is a parser, and then the model in the others."""

    def fitted(lang: str, parser: str, reviews: Sequence[Labelled], prior: Weights) -> Any:
        copy = Model.open(shutil.copytree(FOLDER, work / lang, dirs_exist_ok=True))
        replace(copy, lang=lang).save()
        return fit_fusion(make_context(lang=lang, parser=parser, model=copy.folder), reviews, prior)

    ruled = fitted("en", "compact", english, Weights())
    # No lexicon outweighs the model, since without a parse none can be read through negation.
    alone = fitted("es", SPLITTER, others, replace(Weights(**ruled["default"]), polarity={}))
    alone["default"]["sources"] = ruled["default"]["sources"]
    return alone


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--fusion-only", is_flag=True, help="Keep the networks, as after a change of rules.")
def main(data: Path, work: Path, fusion_only: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rulekit").setLevel(logging.INFO)
    corpora = read_corpora(data)
    if not fusion_only:
        train(corpora, work)
    held = corpora["english held"], corpora["translated held"]
    Model.open(FOLDER).write_json(FUSION_FILE, fusion(work, *held))


if __name__ == "__main__":
    main()
