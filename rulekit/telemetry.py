"""Keeping the libraries that rulekit uses from reporting to their makers."""

import os
import sys
from typing import Any


def turn_off_telemetry() -> None:
    """For this process and those that it starts, whatever the environment said."""
    # Each library reads its variable once, as it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # These reach a library that has started, and Windows builds that ignore the variable.
    loaded: dict[str, Any] = sys.modules
    if disable := getattr(loaded.get("onnxruntime"), "disable_telemetry_events", None):
        disable()
    if constants := loaded.get("huggingface_hub.constants"):
        constants.HF_HUB_DISABLE_TELEMETRY = True
