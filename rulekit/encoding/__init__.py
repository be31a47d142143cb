"""Word vectors from a transformer encoder, shared by the parser and the learned scorers."""

from contextvars import ContextVar

from rulekit.models import Model

ENCODER_FILE = "encoder.onnx"
TOKENIZER_FILE = "tokenizer.json"
hurried = ContextVar("hurried", default=False)
"""Set while a caller waits for a single review, so that the encoder may use more cores."""


def vector_layer(model: Model) -> str:
    """The name of the layer of word vectors that a model reads."""
    return f"encoder.{(model.encoder or '')[:12]}"
