"""What fails on Windows, and on a file that was cut off, shown in ways that any system can."""

import mimetypes
import shutil
from pathlib import Path

import pycrfsuite
import pytest

import rulekit_comparisons
from rulekit import RulekitError
from rulekit.models import Model
from rulekit.workbench.server import make_app
from rulekit_comparisons.miner import Tagger


@pytest.fixture
def comparatives(tmp_path):
    bundled = Path(rulekit_comparisons.__file__).with_name("model")
    return Model.open(shutil.copytree(bundled, tmp_path / "modèle 模型"))


def test_crfsuite_is_given_no_path(comparatives, monkeypatch):
    class WithoutOpen(pycrfsuite.Tagger):
        open = None

    monkeypatch.setattr("pycrfsuite.Tagger", WithoutOpen)
    assert "B-word" in Tagger.load(comparatives, "words").crf.labels()


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("share", [0, 0.0001, 0.1, 0.5])
def test_a_cut_off_crf_is_refused(comparatives, share, padded):
    file = comparatives.file("roles.crfsuite")
    whole = file.read_bytes()
    file.write_bytes(whole[: int(share * len(whole))].ljust(len(whole) * padded, b"\0"))
    with pytest.raises(RulekitError, match=r"roles\.crfsuite is damaged"):
        Tagger.load(comparatives, "roles")


def test_scripts_are_served_as_scripts_whatever_the_registry_says():
    mimetypes.add_type("text/plain", ".js")
    with make_app(None).test_client().get("/static/main.js") as response:
        assert response.mimetype == "text/javascript"


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux's list of mappings")
def test_a_resumed_checkpoint_is_not_left_mapped(tmp_path):
    import torch

    from rulekit.training.checkpoints import Checkpoint

    def start():
        weight = torch.nn.Parameter(torch.ones(3))
        optimizer = torch.optim.AdamW([weight])
        return weight, optimizer, Checkpoint(tmp_path / "state", {"w": weight}, optimizer, "same")

    weight, optimizer, checkpoint = start()
    weight.sum().backward()
    optimizer.step()
    checkpoint.finish_epoch({"f1": 1.0})
    _, optimizer, resumed = start()
    assert resumed.epoch == 1 and optimizer.state
    assert str(tmp_path) not in Path("/proc/self/maps").read_text()
