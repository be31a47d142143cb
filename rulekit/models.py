"""Model folders: data files with a manifest. Nothing in them is code."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.errors import RulekitError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FORMAT = 1
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Model:
    """A model folder. ``encoder`` is the hash of the encoder whose vectors the model reads."""

    folder: Path
    kind: str
    lang: str
    encoder: str | None = None

    @classmethod
    def open(cls, folder: Path) -> Model:
        """Read a folder's manifest."""
        if not (folder / MANIFEST).is_file():
            raise RulekitError(
                f"{folder} is not a model folder: it has no {MANIFEST}. "
                "Give a folder that 'rulekit train' has finished writing."
            )
        manifest = _read_json(folder / MANIFEST)
        try:
            if manifest["format"] > FORMAT:
                raise RulekitError(
                    f"{folder} has model format {manifest['format']}, and this rulekit reads "
                    f"format {FORMAT}. Upgrade rulekit."
                )
            return cls(folder, manifest["kind"], manifest["lang"], manifest.get("encoder"))
        except (KeyError, TypeError) as error:
            raise RulekitError(f"{folder / MANIFEST} is damaged: {error}") from error

    def save(self, **facts: object) -> None:
        """Write the manifest, with facts about the training. Do it last: it marks a whole model."""
        manifest = {"format": FORMAT, "kind": self.kind, "lang": self.lang, "encoder": self.encoder}
        self.write_json(MANIFEST, manifest | facts)

    def file(self, name: str) -> Path:
        """The path of a file that the model must have."""
        if not (self.folder / name).exists():
            raise RulekitError(f"the model in {self.folder} lacks {name}. Copy or train it again.")
        return self.folder / name

    def read_json(self, name: str) -> Any:
        return _read_json(self.file(name))

    def write_json(self, name: str, value: object) -> None:
        text = json.dumps(value, ensure_ascii=False, indent=1)
        (self.folder / name).write_text(text + "\n", encoding="utf-8")

    def session(self, name: str) -> InferenceSession:
        """Load an ONNX file. It runs on one thread; more cores are used through more workers."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        file = self.file(name)
        try:
            # That fused operator is slower on a CPU than the two that it replaces.
            return onnxruntime.InferenceSession(
                file, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise RulekitError(f"{file} is damaged. Copy or train the model again.") from error


def _read_json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise RulekitError(f"{file} is damaged: {error}") from error
