"""Training the bundled encoder, with all its heads, on the teacher's lessons and the labels."""

import shutil
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from anchoring import AnchoredScorerTask, ParsedWindows
from corpora import Corpora, Part
from imitation import Imitation
from inflections import add_inflections
from lessons import Lesson
from orthogonal import OrthogonalAdamW
from recurrent import RecurrentEncoder
from short_reviews import sentences
from torch import Tensor, nn

from rulekit.models import Model
from rulekit.training.encoders import TunedEncoder
from rulekit.training.loop import Schedule, Task, fit
from rulekit_bilstm.decoding import FINDINGS
from rulekit_bilstm.examples import Example
from rulekit_bilstm.features import FOLDER, Features, Pair
from rulekit_bilstm.network import Tagger
from rulekit_bilstm.saving import save_scorers, start_from
from rulekit_bilstm.senses import Senses
from rulekit_compact import BASE_ENCODER
from rulekit_compact.network import Heads
from rulekit_compact.training import ParserTraining

_ARC, _WORD, _SPAN = 128, 64, 48


class Course(NamedTuple):
    """A schedule, and how much of the lessons, the treebank and the labels an epoch has.

    The rest are the settings of ``Imitation``, and the rate of dropout.
    """

    name: str
    schedule: Schedule
    lessons: float
    treebank: float
    labels: float
    likeness: float
    temperature: float
    dropout: float


COURSES = (
    Course("first", Schedule(14, 14, 2400, 4e-3, 3.5e-3), 0.25, 0.5, 0, 1.5, 1.5, 0),
    Course("second", Schedule(8, 8, 2400, 2e-3, 1.8e-3, seed=2), 0.09, 0.45, 0.33, 1.5, 1, 0.1),
    Course("third", Schedule(1, 1, 2400, 5e-4, 5e-4, seed=3), 0.2, 1, 0.17, 1.5, 1, 0.1),
)


class _Scoring(AnchoredScorerTask):
    anchor = 0.8

    def hints(self, example: Example, pairs: list[Pair]) -> Tensor:
        """The gist knows the very labels of training, and would leave nothing to learn."""
        if self.training:
            return torch.zeros(len(pairs), self.pairer.senses.out_features)
        return super().hints(example, pairs)


class Student:
    """A new encoder with small heads. The pair scorer and the gist start as the ``teacher``'s."""

    def __init__(
        self, treebank: Path, corpora: Corpora, teacher: Path, lessons: Sequence[Lesson]
    ) -> None:
        torch.manual_seed(1)
        words = chain.from_iterable(lesson.words for lesson in lessons)
        self.encoder = RecurrentEncoder(TunedEncoder(BASE_ENCODER), words)
        width, scorers = self.encoder.width, Model.open(teacher / "triplets")
        self._patterns = scorers.file(FOLDER)
        features = Features(self._patterns)
        self._taught = ParsedWindows(teacher / "parser", features, self.encoder.pieces)
        self._parsing = ParserTraining(self.encoder, [treebank], [])
        parsing = self._parsing.task
        parsing.heads = Heads(width, len(parsing.tags), len(parsing.relations), _ARC)
        ((development, _),) = self._taught([Part(corpora.feedback_dev, FINDINGS, 1)])
        taught = lessons[0].arrays["vectors"].shape[1]
        self._scoring = _Scoring(taught, features.width, [], development, Senses.of(scorers))
        start_from(self._scoring, scorers)
        self._scoring.tagger = Tagger(width, features.width, _WORD, _SPAN)
        self._imitation = Imitation(lessons, parsing, self._scoring)
        self._scoring.parser_loss = parsing.loss
        self._corpora = corpora

    def take(self, course: Course, folder: Path) -> None:
        """Train on, or resume, and write the models ``parser`` and ``triplets`` into a folder."""
        imitation, parsing = self._imitation, self._parsing.task
        imitation.share, parsing.share = course.lessons, course.treebank
        imitation.likeness, imitation.temperature = course.likeness, course.temperature
        for module in (*self.encoder.modules(), *imitation.modules()):
            if isinstance(module, nn.Dropout):
                module.p = course.dropout
        if course.labels:
            self._scoring.corpora = self._taught(self._parts(course.labels))
        tasks: list[Task[Any]] = [parsing, self._scoring, imitation]
        new = (self.encoder.layers, parsing.heads, self._scoring.tagger, imitation.as_teacher)
        matrices = [
            weight
            for part in new
            for weight in part.parameters()
            if weight.dim() == 2 and min(weight.shape) >= _WORD
        ]
        optimizer = partial(OrthogonalAdamW, matrices)
        fit(self.encoder, tasks, course.schedule, folder / "checkpoint.safetensors", optimizer)
        self.save(folder)

    def _parts(self, times: float) -> list[Part]:
        """The labelled reviews, some of their sentences alone, and the corpora of people."""
        reviews = self._corpora.without_fusion()
        single = list(sentences(reviews[::5]))
        by_people = [part._replace(times=part.times * times) for part in self._corpora.by_people]
        return [Part(reviews, FINDINGS, times), Part(single, FINDINGS, 0.7 * times), *by_people]

    def save(self, folder: Path) -> None:
        parser, scorers = folder / "parser", folder / "triplets"
        parser.mkdir(exist_ok=True)
        shutil.copytree(self._patterns, scorers / FOLDER, dirs_exist_ok=True)
        digest = self.encoder.save(parser)
        self._parsing.save(parsing := Model(parser, "parser", "en", digest))
        add_inflections(parsing, self._imitation.lessons)
        save_scorers(self._scoring, scorers)
        Model(scorers, "triplets", "en", digest).save()
