"""Train tiny Stanza models on a treebank: train_stanza.py TREEBANK FOLDER."""

import json
import re
import sys
from pathlib import Path

from stanza.models import mwt_expander, parser, tagger, tokenizer

treebank, folder = sys.argv[1:]
texts = re.findall(r"# text = (.*)", Path(treebank).read_text())


def labels(text):
    """0 within a token, 1 at its end, 2 at a sentence's end, 3 at the end of a multi-word token."""
    marks = re.sub(r"[\w']+", lambda m: "0" * (len(m[0]) - 1) + "13"["'" in m[0]], text)
    return marks.replace(" ", "0").replace(".", "2")


paragraphs = [" ".join(texts[n::16]) for n in range(16)]
Path("text").write_text("\n\n".join(paragraphs) + "\n\n")
Path("labels").write_text("\n\n".join(map(labels, paragraphs)) + "\n\n")
Path("mwt.json").write_text(json.dumps([[["isn't", ["is", "n't"]], 1]]))
blocks = Path(treebank).read_text().strip().split("\n\n")
Path("gold.conllu").write_text("".join(f"{b}\n\n" for n in range(16) for b in blocks[n::16]))

common = f"--lang en --shorthand en_toy --save_dir {folder} --cpu --seed 1"
data = f"--train_file {treebank} --eval_file {treebank} --output_file out.conllu"
small = "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --word_emb_dim 16 --dropout 0.1"
small += " --deep_biaff_hidden_dim 16 --word_dropout 0.1"
small += " --batch_size 400 --max_steps 150 --eval_interval 75"
tokenizer.main(
    f"{common} --txt_file text --label_file labels --dev_txt_file text --dev_label_file labels "
    "--dev_conll_gold gold.conllu --mwt_json_file mwt.json --conll_file out.conllu "
    "--steps 150 --eval_steps 75 --max_seqlen 100 --batch_size 8 --hidden_dim 32 --lr0 0.01 "
    "--save_name tokenizer.pt".split()
)
mwt_expander.main(f"{common} {data} --gold_file {treebank} --dict_only --save_name mwt.pt".split())
tagger.main(
    f"{common} {data} {small} --composite_deep_biaff_hidden_dim 16 --save_name tagger.pt".split()
)
parser.main(
    f"{common} {data} {small} --optim adam --lr 0.005 --save_name parser.pt --no_checkpoint".split()
)
