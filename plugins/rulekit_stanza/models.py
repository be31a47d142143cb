"""Finding, downloading and loading Stanza's models."""

import logging
import re
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import stanza
from stanza.models.common.constant import lang_to_langcode
from stanza.pipeline.core import DownloadMethod
from stanza.resources.common import (
    DEFAULT_MODEL_DIR,
    download_resources_json,
    get_language_resources,
    load_resources_json,
)
from stanza.resources.default_packages import default_treebanks

from rulekit import RulekitError
from rulekit.api.messages import say

_PROCESSORS = "tokenize,pos,lemma,depparse"
# What Stanza's trainers and its download put in the names of model files and their folders.
_NAMES = {
    "pretrain": {"pretrain"},
    "forward_charlm": {"forward"},
    "backward_charlm": {"backward"},
    "tokenize": {"tokenize", "tokenizer"},
    "mwt": {"mwt"},
    "pos": {"pos", "tagger"},
    "lemma": {"lemma", "lemmatizer"},
    "depparse": {"depparse", "parser"},
}
_SHARED = ("pretrain", "forward_charlm", "backward_charlm")


def load_pipeline(lang: str, folder: Path | None) -> Any:
    """Load from a folder of the user's own models, or from one in the layout of Stanza's download.

    Only the second kind is filled from the network, and only with what it lacks.
    """
    folder = folder or Path(DEFAULT_MODEL_DIR)
    logging.getLogger("stanza").setLevel(logging.ERROR)
    if not (folder / "resources.json").exists() and any(folder.rglob("*.pt")):
        return _load_own(lang, folder)

    def pipeline(method: DownloadMethod, level: str) -> Any:
        return stanza.Pipeline(
            lang, str(folder), processors=_PROCESSORS, download_method=method, logging_level=level
        )

    # A file may be missing, cut off or foreign. Stanza's download checks each by its hash.
    with suppress(Exception):
        return pipeline(DownloadMethod.NONE, "ERROR")
    try:
        _renew_list(lang, folder)
        say(f"Downloading Stanza's models for '{lang}' into {folder}.")
        return pipeline(DownloadMethod.REUSE_RESOURCES, "INFO")  # the level that shows progress
    except RulekitError:
        raise
    except Exception as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        raise RulekitError(
            f"Stanza's models for '{lang}' are not in {folder}, and could not be fetched "
            f"({cause}). On a machine with a network, run "
            f"python -c \"import stanza; stanza.download('{lang}', 'models')\", then copy the "
            f"contents of 'models' into {folder} or give that folder with --stanza-dir."
        ) from error


def _renew_list(lang: str, folder: Path) -> None:
    """Fetch the list of models and their hashes. One from another Stanza fails every check."""
    with TemporaryDirectory() as scratch:
        try:
            download_resources_json(scratch)
        except Exception:
            if not _was_released(lang):
                raise _no_models(lang) from None
            raise
        if "depparse" not in (
            get_language_resources(load_resources_json(scratch), lang.lower()) or ()
        ):
            raise _no_models(lang)
        new, kept = Path(scratch, "resources.json"), folder / "resources.json"
        folder.mkdir(parents=True, exist_ok=True)
        if kept.exists() and kept.read_bytes() != new.read_bytes():
            kept.replace(folder / "resources.old.json")  # it may list the user's own models
        shutil.copyfile(new, kept)


def _was_released(lang: str) -> bool:
    """Whether Stanza had models for a language, as far as can be told without a network."""
    with suppress(ValueError):
        return lang_to_langcode(lang) in (*default_treebanks, "no", "zh")
    return False


def _no_models(lang: str) -> RulekitError:
    return RulekitError(
        f"Stanza has no parser for the language '{lang}'. Check the code. Or give CoNLL-U as "
        "input, models of your own with --stanza-dir, or a model from 'rulekit train' with --model."
    )


def _load_own(lang: str, folder: Path) -> Any:
    files: dict[str, Path] = {}
    for file in sorted((folder / lang if (folder / lang).is_dir() else folder).rglob("*.pt")):
        words = set(re.split(r"[^a-z]+", str(file.relative_to(folder)).lower()))
        kind = next((kind for kind, names in _NAMES.items() if words & names), None)
        if kind and "checkpoint" not in words and files.setdefault(kind, file) != file:
            raise RulekitError(
                f"{folder} has two {kind} models: {files[kind]} and {file}. Keep one."
            )
    for kind in ("tokenize", "pos", "depparse"):
        if kind not in files:
            names = " or ".join(f"'{name}'" for name in sorted(_NAMES[kind]))
            raise RulekitError(
                f"{folder} has no {kind} model: a .pt file with {names} in its path."
            )
    options: dict[str, object] = {} if "lemma" in files else {"lemma_use_identity": True}
    for kind, file in files.items():
        keys = [f"pos_{kind}", f"depparse_{kind}"] if kind in _SHARED else [f"{kind}_model"]
        options |= {f"{key}_path": str(file) for key in keys}
    with TemporaryDirectory() as scratch:
        resources = Path(scratch, "resources.json")
        resources.write_text("{}")
        try:
            return stanza.Pipeline(
                lang,
                str(folder),
                processors=_PROCESSORS + ",mwt" * ("mwt" in files),
                download_method=DownloadMethod.NONE,
                resources_filepath=str(resources),
                allow_unknown_language=True,
                logging_level="ERROR",
                **options,
            )
        except Exception as error:
            raise RulekitError(f"Stanza cannot load the models in {folder}: {error}") from error
