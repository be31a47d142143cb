"""Training and exporting neural networks. This needs the ``train`` extra, and loads torch."""

from rulekit.training.encoders import (
    MULTILINGUAL,
    FrozenEncoder,
    PieceEncoder,
    TableEncoder,
    TunedEncoder,
)
from rulekit.training.export import export
from rulekit.training.layers import BiLSTM, lengths_of, pooled
from rulekit.training.loop import Schedule, Task, fit

__all__ = [
    "MULTILINGUAL",
    "BiLSTM",
    "FrozenEncoder",
    "PieceEncoder",
    "Schedule",
    "TableEncoder",
    "Task",
    "TunedEncoder",
    "export",
    "fit",
    "lengths_of",
    "pooled",
]
