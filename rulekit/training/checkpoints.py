"""The state of a training run, kept as safetensors so that it can resume."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from rulekit.messages import say


class Checkpoint:
    """The weights in training, their moving average, the best average so far, and the optimizer."""

    def __init__(
        self,
        path: Path,
        weights: Mapping[str, Tensor],
        optimizer: torch.optim.Optimizer,
        fingerprint: str,
    ) -> None:
        self._path = path
        self._weights = weights
        self._optimizer = optimizer
        self._fingerprint = fingerprint
        self._average = _copy(weights)
        self._best = _copy(weights)
        self.epoch = 0
        self.best_epoch = 0
        self.best_scores: dict[str, float] = {}
        if path.exists():
            self._load()

    @torch.no_grad()
    def update_average(self, share: float) -> None:
        """Move the average towards the present weights."""
        for name, weight in self._weights.items():
            self._average[name].lerp_(weight, min(share, 1.0))

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Put the averaged weights in the model for a while."""
        present = _copy(self._weights)
        _assign(self._weights, self._average)
        yield
        _assign(self._weights, present)

    def finish_epoch(self, scores: dict[str, float]) -> None:
        """Keep the average if no earlier one scored better, and save."""
        self.epoch += 1
        total, best = sum(scores.values()), sum(self.best_scores.values())
        if total > best or not best:  # heads that start from nothing score nothing at first
            self.best_epoch = self.epoch
        if total >= best:
            self.best_scores = scores
            self._best = _copy(self._average)
        tensors = {
            f"{part}/{name}": tensor.detach().contiguous()
            for part, group in self._parts().items()
            for name, tensor in group.items()
        }
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
        progress = json.dumps([self.epoch, self.best_epoch, self.best_scores])
        self._path.parent.mkdir(parents=True, exist_ok=True)
        partial = self._path.with_suffix(".partial")
        save_file(tensors, partial, {"fingerprint": self._fingerprint, "progress": progress})
        partial.replace(self._path)

    def restore_best(self) -> None:
        """Put the best averaged weights in the model."""
        _assign(self._weights, self._best)

    def _parts(self) -> dict[str, Mapping[str, Tensor]]:
        return {"weights": self._weights, "average": self._average, "best": self._best}

    def _load(self) -> None:
        with safe_open(self._path, "pt") as saved:
            if saved.metadata()["fingerprint"] != self._fingerprint:
                say(f"{self._path} is from other data or settings, so training starts afresh.")
                return
            self.epoch, self.best_epoch, self.best_scores = json.loads(saved.metadata()["progress"])
            for part, group in self._parts().items():
                _assign(group, {name: saved.get_tensor(f"{part}/{name}") for name in group})
            state = self._optimizer.state_dict()
            for key in saved.keys():  # noqa: SIM118 - not a dictionary
                if key.startswith("optimizer/"):
                    _, index, name = key.split("/")
                    # A view would keep the file mapped, and Windows could not replace it.
                    state["state"].setdefault(int(index), {})[name] = saved.get_tensor(key).clone()
            self._optimizer.load_state_dict(state)


def _copy(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: weight.detach().clone() for name, weight in weights.items()}


@torch.no_grad()
def _assign(target: Mapping[str, Tensor], source: Mapping[str, Tensor]) -> None:
    for name, weight in target.items():
        weight.copy_(source[name])
