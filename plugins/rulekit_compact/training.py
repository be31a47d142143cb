"""Training a compact parser from CoNLL-U."""

from collections.abc import Sequence
from pathlib import Path

import torch

from rulekit import RulekitError
from rulekit.api.files import files_in, open_text
from rulekit.api.models import Model
from rulekit.api.networks import PieceEncoder, Schedule, TunedEncoder, export, fit
from rulekit.api.training import hold_out, split_files, training_into
from rulekit.graph import Graph, read_conllu
from rulekit_compact import BASE_ENCODER
from rulekit_compact.lemmas import learn_lemmas
from rulekit_compact.network import ParserTask
from rulekit_compact.treebank import trees


class ParserTraining:
    """A treebank with the heads that learn from it."""

    def __init__(self, encoder: PieceEncoder, data: Sequence[Path], dev: Sequence[Path]) -> None:
        files, dev_files = split_files(data, dev, lambda p: files_in(p, (".conllu",), "CoNLL-U"))
        train, development = hold_out(_read(files), _read(dev_files), lambda graph: graph.text)
        if not any("root" in graph.deprel for graph in train):
            raise RulekitError("the training data has no trees: fill the HEAD and DEPREL columns.")
        self._width = encoder.width
        self._lemmas = learn_lemmas(train)
        self.task = ParserTask(encoder, list(map(trees, train)), list(map(trees, development)))

    def save(self, model: Model) -> None:
        """Write the heads and tables, and then the manifest."""
        heads = self.task.heads
        example = torch.zeros(1, 5, self._width)
        export(heads, {"vectors": (example, [1])}, model.folder / "heads.onnx")
        arcs = torch.zeros(5, heads.relations.in_features)
        export(heads.relations, {"arcs": (arcs, [0])}, model.folder / "relations.onnx")
        model.write_json("labels.json", {"tags": self.task.tags, "relations": self.task.relations})
        model.write_json("lemmas.json", self._lemmas)
        model.save()


def _read(files: Sequence[Path]) -> list[Graph]:
    graphs = []
    for file in files:
        with open_text(file) as lines:
            graphs += [graph for _, graph in read_conllu(lines, str(file), paragraphs=True)]
    return graphs


def train_parser(
    data: Sequence[Path | str],
    output: Path | str,
    *,
    dev: Sequence[Path | str] = (),
    lang: str = "en",
    encoder: str = BASE_ENCODER,
    epochs: int = 10,
) -> dict[str, float]:
    """Fine-tune an encoder as a parser, write a folder for ``--model``, and return dev LAS."""
    folder = Path(output)
    with training_into(folder) as work:
        torch.manual_seed(1)
        tuned = TunedEncoder(encoder)
        training = ParserTraining(tuned, list(map(Path, data)), list(map(Path, dev)))
        scores = fit(tuned, [training.task], Schedule(epochs), work.checkpoint)
        training.save(Model(work.staging, "parser", lang, tuned.save(work.staging)))
    return scores
