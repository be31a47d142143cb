"""Each peer's work on one core: a function that loads it, and gives one that processes texts."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import psutil

Work = Callable[[list[str]], object]


def spacy_parse(work: Path) -> Work:
    """Tags, lemmas and the parse of en_core_web_sm, without its entity recogniser."""
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    return lambda texts: sum(map(len, nlp.pipe(texts, batch_size=32)))


def _stanza(work: Path) -> Any:
    from rulekit_stanza.models import load_pipeline

    return load_pipeline("en", work / "stanza")


def stanza_bulk(work: Path) -> Work:
    nlp = _stanza(work)
    return lambda texts: nlp.bulk_process(sorted(texts, key=len))


def stanza_loop(work: Path) -> Work:
    nlp = _stanza(work)
    return lambda texts: [nlp(text) for text in texts]


def rules_on_stanza(work: Path) -> Work:
    import rulekit

    pipeline = rulekit.load(parser="stanza", stanza_dir=work / "stanza", preset="rules")
    return lambda texts: [result.to_json() for result in pipeline.pipe(texts)]


def bert_pass(work: Path) -> Work:
    """One fp32 pass over every piece, in windows of at most 128, batched by length."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        cut = tokenizer(texts, max_length=128, truncation=True, return_overflowing_tokens=True)
        windows = sorted(cut["input_ids"], key=len)
        for start in range(0, len(windows), 8):
            model(**tokenizer.pad({"input_ids": windows[start : start + 8]}, return_tensors="pt"))

    return run


def measure(
    load: Callable[[Path], Work], work: Path, texts: Sequence[str], repeats: int
) -> tuple[list[float], float]:
    """The seconds of each repeat, after loading and warming up, and this process's megabytes."""
    run, seconds = load(work), []
    run(list(texts[:2]))
    for _ in range(repeats):
        began = time.perf_counter()
        run(list(texts))
        seconds.append(time.perf_counter() - began)
    return seconds, _peak_megabytes()


def _peak_megabytes() -> float:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if psutil.MACOS else 2**10)
