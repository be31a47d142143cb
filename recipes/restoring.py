"""Reading an exported network back into torch, so that training can go on from a shipped model."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import nn


def restore(network: nn.Module, file: Path) -> None:
    """Give a network's trainable weights the values that its int8 file runs with."""
    graph = onnx.load(file).graph
    stored = {item.name: torch.tensor(to_array(item)) for item in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in stored if name.endswith("_quantized")]:
        centred = stored[f"{name}_quantized"].float() - stored[f"{name}_zero_point"]
        stored[name] = centred * stored[f"{name}_scale"]
    for node in graph.node:
        if node.op_type == "MatMulInteger":  # its weights have no name, but it has its layer's
            layer = node.name.split("/")[1:-1]
            stored[".".join([*layer, "weight"])] = stored[
                node.input[1].removesuffix("_quantized")
            ].T
    trainable = {name for name, weight in network.named_parameters() if weight.requires_grad}
    network.load_state_dict({name: stored[name] for name in trainable & set(stored)}, strict=False)
