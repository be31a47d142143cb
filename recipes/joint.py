"""Training the bundled encoder on parsing and findings together."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple

import torch
from anchoring import AnchoredScorerTask, ParsedWindows
from corpora import Corpora, Part
from gist import train_gist
from restoring import restore

from rulekit.encoding import ENCODER_FILE
from rulekit.models import Model
from rulekit.training.encoders import TunedEncoder
from rulekit.training.loop import Schedule, Task, fit
from rulekit_bilstm.decoding import FINDINGS
from rulekit_bilstm.features import FOLDER, Features
from rulekit_bilstm.saving import save_scorers, start_from
from rulekit_compact import BASE_ENCODER
from rulekit_compact.training import ParserTraining

HOMES = {"parser": "plugins/rulekit_compact/model", "triplets": "plugins/rulekit_bilstm/model"}
TREEBANK_SHARE = 0.25


class Phase(NamedTuple):
    """A schedule, and how often an epoch has the feedback, more of it, and the domains left out."""

    name: str
    schedule: Schedule
    times: tuple[float, float, float]


PHASES = (
    Phase("first", Schedule(3, 3, 900, 2.5e-4, 2e-3), (1, 0, 0)),
    Phase("held-out", Schedule(3, 3, 900, 2.2e-4, 1.3e-3, seed=2), (0.7, 1.1, 0)),
    Phase("final", Schedule(1, 1, 900, 7e-5, 4e-4, seed=3), (0.3, 0.35, 2)),
)


class JointTraining:
    """The encoder with the parser's heads and the scorers, as they are in ``start``.

    That is a checkout of an earlier version. Its parser also gives the trees
    of the reviews, which the scorers read as features and the new parser is held to.
    """

    def __init__(self, treebank: Path, corpora: Corpora, start: Path) -> None:
        torch.manual_seed(1)
        self._corpora = corpora
        parser, self._scorers = start / HOMES["parser"], start / HOMES["triplets"]
        features = Features(self._scorers / FOLDER)
        self._encoder = TunedEncoder(BASE_ENCODER)
        self._parsing = ParserTraining(self._encoder, [treebank], [])
        self._parsing.task.share = TREEBANK_SHARE
        restore(self._encoder, parser / ENCODER_FILE)
        restore(self._parsing.task.heads, parser / "heads.onnx")
        restore(self._parsing.task.heads.relations, parser / "relations.onnx")
        self._taught = ParsedWindows(parser, features, self._encoder.pieces)
        ((development, _),) = self._taught([Part(corpora.feedback_dev, FINDINGS, 1)])
        train = self._taught(corpora.parts(*PHASES[0].times))
        self._scoring = AnchoredScorerTask(self._encoder.width, features.width, train, development)
        self._scoring.parser_loss = self._parsing.task.loss
        start_from(self._scoring, Model.open(self._scorers))

    def run(self, phase: Phase, folder: Path) -> None:
        """Train on, or resume, and write the models ``parser`` and ``triplets`` into a folder."""
        parts = self._corpora.parts(*phase.times)
        self._scoring.corpora = self._taught(parts)
        tasks: list[Task[Any]] = [self._parsing.task, self._scoring]
        fit(self._encoder, tasks, phase.schedule, folder / "checkpoint.safetensors")
        parser, scorers = folder / "parser", folder / "triplets"
        parser.mkdir(exist_ok=True)
        shutil.copytree(self._scorers / FOLDER, scorers / FOLDER, dirs_exist_ok=True)
        digest = self._encoder.save(parser)
        self._parsing.save(Model(parser, "parser", "en", digest))
        save_scorers(self._scoring, scorers)
        model = Model(scorers, "triplets", "en", digest)
        train_gist([review for part in parts for review in part.reviews]).save(model)
        model.save()
