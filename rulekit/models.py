"""Model folders: data files with a manifest. Nothing in them is code."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulekit.errors import RulekitError
from rulekit.telemetry import turn_off_telemetry

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FORMAT = 2
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Model:
    """A model folder.

    ``encoder`` is the hash of the encoder whose vectors the model reads. A model that reads no
    parse names in ``splitter`` the parser that gave it its words.
    """

    folder: Path
    kind: str
    lang: str
    encoder: str | None = None
    splitter: str | None = None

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
            kind, lang = manifest["kind"], manifest["lang"]
            return cls(folder, kind, lang, manifest.get("encoder"), manifest.get("splitter"))
        except (KeyError, TypeError) as error:
            raise RulekitError(f"{folder / MANIFEST} is damaged: {error}") from error

    def save(self, **facts: object) -> None:
        """Write the manifest, with facts about the training. Do it last: it marks a whole model."""
        manifest = {"format": FORMAT, "kind": self.kind, "lang": self.lang, "encoder": self.encoder}
        self.write_json(MANIFEST, manifest | {"splitter": self.splitter} | facts)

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

    def read_arrays(self, name: str) -> dict[str, Any]:
        """The numpy arrays in ``NAME.safetensors``, in single precision."""
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        file = self.file(f"{name}.safetensors")
        try:
            return {key: array.astype("float32") for key, array in load_file(file).items()}
        except SafetensorError as error:
            raise RulekitError(f"{file} is damaged. Copy or train the model again.") from error

    def write_arrays(self, name: str, arrays: Mapping[str, Any]) -> None:
        """Write numpy arrays, in half precision."""
        from safetensors.numpy import save

        halved = {key: array.astype("float16", order="C") for key, array in arrays.items()}
        (self.folder / f"{name}.safetensors").write_bytes(save(halved))

    def session(self, name: str, threads: int = 1) -> InferenceSession:
        """Load an ONNX file. A batch run keeps to one thread, and uses more workers instead."""
        import onnxruntime

        turn_off_telemetry()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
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
    except (ValueError, RecursionError) as error:
        raise RulekitError(f"{file} is damaged: {error}") from error
