"""Trained networks as ONNX files."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from rulekit.encoding import ENCODER_FILE, TOKENIZER_FILE
from rulekit.encoding.pieces import Pieces


def export(
    network: nn.Module,
    inputs: Mapping[str, tuple[Tensor, Sequence[int]]],
    file: Path,
    int8: Sequence[str] = ("MatMul",),
    width: int | None = None,
) -> None:
    """Write a network, with the weights of the ``int8`` operators quantised.

    Each input is an example with the axes that vary. ``width`` is that of the first output.
    """
    with TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        traced = Path(scratch, "traced.onnx")
        torch.onnx.export(
            network.eval(),
            tuple(example for example, _ in inputs.values()),
            traced,
            input_names=list(inputs),
            dynamic_axes={name: list(axes) for name, (_, axes) in inputs.items()},
            opset_version=17,
            dynamo=False,
        )
        model = onnx.load(traced)
        if width:
            model.graph.output[0].type.tensor_type.shape.dim[-1].dim_value = width
        if not int8:
            onnx.save(model, file)
            return
        logging.disable(logging.WARNING)  # the quantiser gives its advice on the root logger
        try:
            # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
            quantize_dynamic(model, file, list(int8), per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)


def export_encoder(encoder: nn.Module, pieces: Pieces, width: int, folder: Path) -> str:
    """Write an encoder with its tokenizer, and return its hash."""
    example = pieces.encode(["An", "unquantised", "example", "."])._asdict()
    inputs = {name: (torch.tensor(column), [0]) for name, column in example.items()}
    export(encoder, inputs, folder / ENCODER_FILE, ("MatMul", "Gather", "LSTM"), width)
    pieces.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    return sha256((folder / ENCODER_FILE).read_bytes()).hexdigest()
