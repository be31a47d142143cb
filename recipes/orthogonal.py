"""The Muon update (Jordan et al., 2024), which teaches a new network more in the same time.

torch's own works in bfloat16, which most processors only emulate.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _STEPS, _BLOCK = 0.9, 4, 160


class OrthogonalAdamW(torch.optim.AdamW):
    """Moves the ``matrices`` equally far in all directions of their gradient's momentum."""

    def __init__(self, matrices: Iterable[Tensor], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._matrices = set(matrices)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight in self._matrices and weight.grad is not None:
                    state = self.state[weight]
                    if not state:  # AdamW cannot load a state that has no step
                        state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
                    momentum = state["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
                    update = _orthogonal(weight.grad.lerp(momentum, _MOMENTUM))
                    weight.sub_(update + 0.05 * weight, alpha=group["lr"])
                    weight.grad = None
        return super().step(closure)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Bring the singular values near one another, at about the size of a step of AdamW.

    Tall matrices go in four blocks, which is cheaper, and in an LSTM treats each gate alone.
    """
    parts = 4 if len(matrix) > _BLOCK and len(matrix) % 4 == 0 else 1
    blocks = matrix.reshape(parts, -1, matrix.shape[1])
    blocks = blocks / (blocks.norm(dim=(1, 2), keepdim=True) + 1e-8)
    for _ in range(_STEPS):
        gram = blocks @ blocks.mT
        factor = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        blocks = torch.baddbmm(blocks, factor, blocks, beta=3.4445)
    return blocks.reshape(matrix.shape) * 0.2 * max(blocks.shape[1:]) ** 0.5  # type: ignore[no-any-return]
