"""Training a model into a folder. This needs the ``train`` extra."""

from rulekit.opinions.weights import FILE as FUSION_FILE
from rulekit.opinions.weights import Weights
from rulekit.pipeline.loading import make_context, training_context
from rulekit.training.folders import Workplace, carry_encoder, training_into
from rulekit.training.fusion import fit_fusion
from rulekit.training.splits import hold_out, split_files

__all__ = [
    "FUSION_FILE",
    "Weights",
    "Workplace",
    "carry_encoder",
    "fit_fusion",
    "hold_out",
    "make_context",
    "split_files",
    "training_context",
    "training_into",
]
