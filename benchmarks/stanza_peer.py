"""Stanza at its default layer sizes, without character language models, as a peer for speed.

The official models need a download from Stanza's hosts. These are trained for a minute each: what
they output is poor, but they cost the same to run. The lemmatiser is left out, in Stanza's favour.
"""

import json
from contextlib import chdir
from pathlib import Path

from rulekit.disk.text import read_text
from rulekit.graph import Graph, read_conllu


def _labels(graph: Graph) -> str:
    """0 within a token, 1 at its end, and 2 at the end of a sentence."""
    marks = ["0"] * len(graph.text)
    for word, end in enumerate(graph.end):
        marks[end - 1] = "12"[word == graph.sentence_of[word][-1]]
    return "".join(marks)


def build(data: Path, folder: Path) -> None:
    """Train a tokenizer, a tagger and a parser on part of EWT."""
    import torch
    from stanza.models import parser, tagger, tokenizer
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab

    blocks = read_text(data / "ud-ewt/en_ewt-ud-train.conllu.gz").strip().split("\n\n")
    folder = folder.resolve()
    (folder / "data").mkdir(parents=True, exist_ok=True)
    with chdir(folder / "data"):
        for name, part in (("train", blocks[-2000:]), ("dev", blocks[:20])):
            lines = [line for block in part for line in (*block.split("\n"), "")]
            lines = [
                x for x in lines if x.startswith("#") or not set("-.") & set(x.partition("\t")[0])
            ]
            Path(f"{name}.conllu").write_text("\n".join(lines) + "\n")
            graphs = [graph for _, graph in read_conllu(["# newdoc", *lines], paragraphs=True)]
            Path(f"{name}.txt").write_text("".join(f"{graph.text}\n\n" for graph in graphs))
            Path(f"{name}.labels").write_text("".join(f"{_labels(graph)}\n\n" for graph in graphs))
        Path("mwt.json").write_text(json.dumps([]))
        vocab = PretrainedWordVocab(sorted(set(Path("train.txt").read_text().lower().split())))
        Pretrain(vocab=vocab, emb=torch.randn(len(vocab), 100)).save(str(folder / "pretrain.pt"))
        common = f"--lang en --shorthand en_ewt --save_dir {folder} --cpu"
        tokenizer.main(
            f"{common} --txt_file train.txt --label_file train.labels --dev_txt_file dev.txt "
            "--dev_label_file dev.labels --dev_conll_gold dev.conllu --mwt_json_file mwt.json "
            "--conll_file out --steps 200 --eval_steps 200 --save_name tokenizer.pt".split()
        )
        common += " --train_file train.conllu --eval_file dev.conllu --output_file out"
        common += f" --wordvec_pretrain_file {folder}/pretrain.pt"
        for trainer, name, batch in ((tagger, "tagger", 30), (parser, "parser", 400)):
            steps = f"--batch_size {batch} --max_steps 40 --eval_interval 40"
            trainer.main(f"{common} {steps} --save_name {name}.pt".split())
