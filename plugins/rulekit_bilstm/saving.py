"""Writing trained scorers into a model folder, and starting from those in one."""

import shutil
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from rulekit.api.lexicons import LEARNED, Lexicons, write_lexicon
from rulekit.api.models import Model
from rulekit.api.networks import export
from rulekit_bilstm.features import FOLDER, LEXICONS, PATTERNS, Features
from rulekit_bilstm.gist import Gist
from rulekit_bilstm.network import Tagger
from rulekit_bilstm.senses import FIRST_TOPIC, Senses
from rulekit_bilstm.task import ScorerTask

_WEIGHTS = "heads.safetensors"


def freeze_features(lexicons: Lexicons, folder: Path, syntax: bool = True) -> Features:
    """Copy the patterns and the run's lexicon files into a model folder."""
    folder = folder / FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    if syntax:
        shutil.copyfile(Path(__file__).with_name(PATTERNS), folder / PATTERNS)
    from_files = Lexicons(source for source in lexicons.sources if source.rank >= LEARNED)
    for name in LEXICONS:
        write_lexicon(folder / f"{name}.tsv", from_files.get(name))
    return Features(folder)


def save_scorers(task: ScorerTask, folder: Path) -> None:
    """Write the ONNX files that run, and the weights that further training starts from."""
    tagger = task.tagger
    vectors = torch.zeros(1, 7, tagger.words.ahead.input_size)
    features = torch.zeros(1, 7, tagger.features.ahead.input_size)
    inputs = {"vectors": (vectors, [1]), "features": (features, [1])}
    export(tagger, inputs, folder / "tagger.onnx", ("MatMul", "LSTM"))
    spans = torch.tensor([[0, 1], [2, 2], [3, 3]])
    examples = {
        "states": tagger(vectors, features)[0][0].detach(),
        "aspects": spans,
        "opinions": spans[:2].clone(),
        "pairs": torch.tensor([[0, 1], [2, 1], [3, 0], [1, 1]]),
        "features": torch.zeros(4, 6, dtype=torch.long),
    }
    export(task.pairer, {name: (x, [0]) for name, x in examples.items()}, folder / "pairer.onnx")
    model = Model(folder, "", "")
    task.senses.save(model)
    if task.gist:
        task.gist.save(model)
    (folder / _WEIGHTS).write_bytes(save({n: x.half() for n, x in task.state_dict().items()}))


def start_from(task: ScorerTask, model: Model) -> None:
    """Take a model's weights, as far as it has them. It must read the same encoder."""
    if gist := Gist.of(model):
        task.gist = gist.with_topics(
            (example.words, (target.aspect, span), target.topic)
            for examples, _ in task.corpora
            for example in examples
            for target in example.targets
            if target.topic and (span := target.opinion or target.aspect)
        )
    trained = load_file(model.file(_WEIGHTS))
    inputs = (lstm.ahead.input_size for lstm in (task.tagger.words, task.tagger.features))
    sizes = (trained[f"tagger.{name}"].shape[-1] for name in ("words.ahead.weight_hh_l0", "score"))
    task.tagger = Tagger(*inputs, *sizes)
    weights, topics = task.state_dict(), Senses.of(model).topics
    for name, stored in trained.items():
        if name.startswith("pairer.senses."):
            weights[name][:FIRST_TOPIC] = stored[:FIRST_TOPIC]
            for row, topic in enumerate(task.topics, FIRST_TOPIC):
                if topic in topics:
                    weights[name][row] = stored[FIRST_TOPIC + topics.index(topic)]
        else:
            weights[name][: len(stored)] = stored
