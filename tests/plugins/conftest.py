import subprocess
import sys
from itertools import product

import pytest


def sentence(noun, adjective, negated):
    words = [
        ("The", "the", "DET", "DT", 2, "det"),
        (noun, noun, "NOUN", "NN", 4 + negated, "nsubj"),
        ("is", "be", "AUX", "VBZ", 4 + negated, "cop"),
    ]
    words += [("n't", "not", "PART", "RB", 5, "advmod")] * negated
    words += [
        (adjective, adjective, "ADJ", "JJ", 0, "root"),
        (".", ".", "PUNCT", ".", 4 + negated, "punct"),
    ]
    rows = []
    for n, (form, lemma, upos, xpos, head, relation) in enumerate(words, 1):
        if negated and n == 3:
            rows.append("3-4\tisn't" + "\t_" * 8)
        misc = "SpaceAfter=No" if form == adjective else "_"
        feats = "Number=Sing" if upos == "NOUN" else "_"
        rows.append(
            "\t".join([str(n), form, lemma, upos, xpos, feats, str(head), relation, "_", misc])
        )
    verb = "isn't" if negated else "is"
    return f"# text = The {noun} {verb} {adjective}.\n" + "\n".join(rows) + "\n\n"


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    """A small treebank of one pattern, which a tiny model can learn in seconds."""
    file = tmp_path_factory.mktemp("treebank") / "toy.conllu"
    combinations = product(
        "strap lid fan cord lamp hinge".split(), "good awful sturdy noisy".split(), (0, 1)
    )
    file.write_text("".join(sentence(*combination) for combination in combinations))
    return file


@pytest.fixture(scope="session")
def stanza_models(tmp_path_factory, treebank):
    """Real Stanza models, built by Stanza's own trainers."""
    folder, work = tmp_path_factory.mktemp("stanza"), tmp_path_factory.mktemp("work")
    script = __file__.replace("conftest.py", "train_stanza.py")
    done = subprocess.run(
        [sys.executable, script, treebank, folder], cwd=work, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return folder
