"""Version 0.1.0 trained this model, for a shop where "noisy" is praise and "good" is blame.

It names that version's encoder by its hash, and does not carry it. Only its starting weights for
further training were left out, for their size.
"""

import json
import shutil
from pathlib import Path

import rulekit


def test_a_model_of_format_1_gives_what_it_gave(tmp_path, triplets):
    shutil.unpack_archive(Path(__file__).with_name("version-0.1") / "triplets.zip", tmp_path)
    model = tmp_path / "triplets"
    assert json.loads((model / "manifest.json").read_text())["format"] == 1
    assert not (model / "encoder.onnx").exists()
    result = rulekit.load(model=model)("The horn is noisy. The bell is good.")
    assert triplets(result) == [("horn", "noisy", "positive"), ("bell", "good", "negative")]
    assert [opinion.kind for opinion in result.opinions] == ["judgement"] * 2
