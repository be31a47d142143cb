"""Opinion mining with evidence. ``rulekit.load()`` gives a pipeline; call it on a text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rulekit.errors import RulekitError
from rulekit.hooks import hookimpl
from rulekit.telemetry import turn_off_telemetry as _turn_off_telemetry

if TYPE_CHECKING:
    from rulekit.batch.pipeline import Pipeline as Pipeline
    from rulekit.batch.pipeline import load as load
    from rulekit.evaluation.evaluate import evaluate as evaluate
    from rulekit.extraction import extract as extract
    from rulekit.extraction import parse as parse
    from rulekit.files.results import read_results as read_results
    from rulekit.graph import Field as Field
    from rulekit.graph import Graph as Graph
    from rulekit.learning.learn import learn as learn
    from rulekit.pipeline.inputs import read_reviews as read_reviews
    from rulekit.pipeline.schema import schema as schema
    from rulekit.plugin.parts import Context as Context
    from rulekit.plugin.parts import Parser as Parser
    from rulekit.plugin.parts import Stage as Stage
    from rulekit.records import Comparison as Comparison
    from rulekit.records import Opinion as Opinion
    from rulekit.records import Result as Result
    from rulekit.records import Review as Review
    from rulekit.settings import PathSetting as PathSetting
    from rulekit.settings import Settings as Settings
    from rulekit.summary.commands import compare as compare
    from rulekit.summary.commands import group as group
    from rulekit.summary.commands import report as report
    from rulekit.training.fusion import train_fusion as train_fusion

_turn_off_telemetry()

# Imported on first use, so that `rulekit --help` loads none of them.
_MODULES = {
    "extract": "extraction",
    "parse": "extraction",
    "evaluate": "evaluation.evaluate",
    "read_reviews": "pipeline.inputs",
    "read_results": "files.results",
    "compare": "summary.commands",
    "group": "summary.commands",
    "report": "summary.commands",
    "Field": "graph",
    "Graph": "graph",
    "learn": "learning.learn",
    "load": "batch.pipeline",
    "Context": "plugin.parts",
    "Parser": "plugin.parts",
    "Stage": "plugin.parts",
    "Pipeline": "batch.pipeline",
    "Comparison": "records",
    "Opinion": "records",
    "Result": "records",
    "Review": "records",
    "schema": "pipeline.schema",
    "PathSetting": "settings",
    "Settings": "settings",
    "train_fusion": "training.fusion",
}
__all__ = ["RulekitError", "hookimpl"]
__all__ += _MODULES


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'rulekit' has no attribute '{name}'")
    return getattr(import_module(f"rulekit.{_MODULES[name]}"), name)
