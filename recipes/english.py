"""Rebuild the bundled English models: python recipes/english.py DATA START WORK

It trains a transformer, which then teaches the BiLSTM that is shipped. DATA is the folder of
English corpora. START is a checkout of version 0.1.0, whose models the transformer goes on from.
WORK holds checkpoints, and a rerun resumes from them. The models are written into the plugins of
this checkout, which must be installed with ``pip -e``.
"""

import logging
import shutil
from pathlib import Path

import click
from comparatives import main as train_comparatives
from corpora import FOR_FUSION, ROOT, Corpora
from gist import train_gist
from joint import HOMES, PHASES, JointTraining
from lessons import read_lessons, write_lessons
from short_reviews import teach_short_reviews
from student import COURSES, Student
from syllabus import Syllabus

from rulekit.models import Model
from rulekit.opinions.weights import FILE, Weights
from rulekit.pipeline.loading import make_context
from rulekit.training.fusion import fit_fusion

# These cues are reliable, and too rare in the labelled reviews for their weights to start at zero.
_TRUST = {"read by scope.unasserted": -5.0}
_TURNS = ("quantities.tsv", "scope.aspect", "scope.exception", "scope.excess", "scope.wish")
PRIOR = Weights(
    trust={
        "pair": _TRUST
        | {
            "read by scope.exception": 4.5,
            "read by quantities.tsv": 1.5,
            "rule request/order": 1.0,
        },
        "opinion": _TRUST,
    },
    polarity={f"read by {cue}": 4.0 for cue in _TURNS}
    | {"plain adverb": 2.5, "whole phrase": 3.0, "scorer's doubt": 2.0}
    | {"negated, and the scorer wavers": 2.2},
)
FOLDER = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("start", type=FOLDER)
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--teacher", type=FOLDER, help="A folder with its 'parser' and 'triplets', trained.")
@click.option("--fusion-only", is_flag=True, help="Keep the networks, as after a change of rules.")
def main(data: Path, start: Path, work: Path, teacher: Path | None, fusion_only: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rulekit").setLevel(logging.INFO)
    corpora = Corpora(data)
    if not fusion_only:
        teacher = teacher or train_teacher(data, corpora, start, work)
        student = train_student(data, corpora, teacher, work)
        for name, home in HOMES.items():
            shutil.copytree(student / name, ROOT / home, dirs_exist_ok=True)
        train_comparatives(data, ROOT / "plugins/rulekit_comparisons/model")
    fusion = fit_fusion(make_context(), [*corpora.domains(FOR_FUSION), *corpora.aspect_dev], PRIOR)
    Model.open(ROOT / HOMES["triplets"]).write_json(FILE, fusion)


def train_teacher(data: Path, corpora: Corpora, start: Path, work: Path) -> Path:
    training = JointTraining(data / "ud-ewt", corpora, start)
    for phase in PHASES:
        training.run(phase, folder := work / "teacher" / phase.name)
    teach_short_reviews(corpora, corpora.parts(*PHASES[-1].times), folder)
    return folder


def train_student(data: Path, corpora: Corpora, teacher: Path, work: Path) -> Path:
    syllabus = Syllabus(data, corpora)
    texts = [*syllabus.reviews, *syllabus.rare_sentences(), *syllabus.turning_sentences()]
    write_lessons(teacher, texts, work / "lessons")
    student = Student(data / "ud-ewt", corpora, teacher, list(read_lessons(work / "lessons")))
    for course in COURSES:
        student.take(course, folder := work / "student" / course.name)
    train_gist(corpora.without_fusion()).save(Model.open(folder / "triplets"))
    return folder


if __name__ == "__main__":
    main()
