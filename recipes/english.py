"""Rebuild the bundled English models: python recipes/english.py DATA START WORK

DATA is the folder of English corpora. START is a checkout of version 0.1.0, whose models training
goes on from. WORK holds checkpoints, and a rerun resumes from them. The models are
written into the plugins of this checkout, which must be installed with ``pip -e``.
"""

import logging
import shutil
from pathlib import Path

import click
from corpora import FOR_FUSION, ROOT, Corpora
from joint import HOMES, PHASES, JointTraining
from short_reviews import teach_short_reviews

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
    | {"plain adverb": 2.5, "whole phrase": 3.0, "scorer's doubt": 2.0},
)
FOLDER = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("start", type=FOLDER)
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--fusion-only", is_flag=True, help="Keep the networks, as after a change of rules.")
def main(data: Path, start: Path, work: Path, fusion_only: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rulekit").setLevel(logging.INFO)
    corpora = Corpora(data)
    if not fusion_only:
        training = JointTraining(data / "ud-ewt", corpora, start)
        for phase in PHASES:
            training.run(phase, work / phase.name)
        for phase in PHASES[-2:]:
            teach_short_reviews(corpora, corpora.parts(*phase.times), work / phase.name)
        for name, home in HOMES.items():
            shutil.copytree(work / PHASES[-1].name / name, ROOT / home, dirs_exist_ok=True)
    held_out = make_context(model=[work / PHASES[-2].name / name for name in HOMES])
    fusion = fit_fusion(held_out, [*corpora.domains(FOR_FUSION), *corpora.aspect_dev], PRIOR)
    Model.open(ROOT / HOMES["triplets"]).write_json(FILE, fusion)


if __name__ == "__main__":
    main()
