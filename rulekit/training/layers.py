"""Network layers that several plugins use."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from rulekit.training.loop import HasWords


class BiLSTM(nn.Module):
    """Reverses each row within its length, which is as exact as packing and much faster."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, rows: Tensor, lengths: Tensor | None) -> Tensor:
        if lengths is None:  # with no padding, one operator does it all
            start = rows.new_zeros(2, rows.shape[0], self.ahead.hidden_size)
            weights = tuple(self.parameters())
            return torch.lstm(rows, (start, start), weights, True, 1, 0, False, True, True)[0]
        position = torch.arange(rows.shape[1], device=rows.device)
        order = torch.where(position < lengths[:, None], lengths[:, None] - 1 - position, position)

        def flip(values: Tensor) -> Tensor:
            return values.gather(1, order[..., None].expand_as(values))

        return torch.cat([self.ahead(rows)[0], flip(self.back(flip(rows))[0])], -1)


def lengths_of(batch: Sequence[HasWords], vectors: Tensor) -> Tensor:
    """The number of words in each example, on the vectors' device."""
    return torch.tensor([len(example.words) for example in batch], device=vectors.device)


def pooled(states: Tensor, lengths: Tensor | None) -> Tensor:
    """The greatest value of each state over a row's words."""
    if lengths is not None:
        padding = torch.arange(states.shape[1], device=states.device) >= lengths[:, None]
        states = states.masked_fill(padding[..., None], -1e4)
    return states.amax(1)
