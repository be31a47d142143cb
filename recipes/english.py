"""Rebuild the bundled English models: python recipes/english.py DATA WORK

DATA is the folder of English corpora. WORK holds checkpoints, and a rerun goes on from them. The
models are written into the plugins of this checkout, which must be installed with ``pip -e``.
"""

import json
import logging
import shutil
from pathlib import Path

import click
from corpora import Corpora
from joint import train_encoder

from rulekit.gold import Labelled
from rulekit.models import Model
from rulekit.opinions.fitting import fit_fusion
from rulekit.opinions.weights import FILE, Weights
from rulekit.pipeline.loading import make_context

ROOT = Path(__file__).parent.parent
HOMES = {
    "compact": ROOT / "plugins/rulekit_compact/model",
    "joint": ROOT / "plugins/rulekit_bilstm/model",
}
# These cues are reliable, and too rare in the labelled reviews for their weights to start at zero.
_TRUST = {"read by scope.unasserted": -5.0}
PRIOR = Weights(
    trust={"pair": _TRUST | {"read by scope.exception": 1.5}, "opinion": _TRUST},
    polarity={
        f"read by {cue}": 4.0
        for cue in (
            "quantities.tsv",
            "scope.aspect",
            "scope.exception",
            "scope.excess",
            "scope.wish",
        )
    },
)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--fusion-only", is_flag=True, help="Keep the networks, as after a change of rules.")
def main(data: Path, work: Path, fusion_only: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rulekit").setLevel(logging.INFO)
    lines = (ROOT / "tests/opinions/cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [Labelled(json.loads(line)["text"], (), "cases") for line in lines]
    corpora = Corpora(data, make_context().lexicons, cases)
    if not fusion_only:
        work.mkdir(parents=True, exist_ok=True)
        train_encoder(data / "ud-ewt", corpora, work)
        for name, home in HOMES.items():
            shutil.copytree(work / name, home, dirs_exist_ok=True)
    fusion = fit_fusion(make_context(), [*corpora.unseen, *corpora.aspect_dev], PRIOR)
    Model.open(HOMES["joint"]).write_json(FILE, fusion)


if __name__ == "__main__":
    main()
