"""Dropout that is cheap on a CPU."""

from functools import lru_cache

import torch
from torch import Tensor, nn

_OFFSETS = 1 << 20


class Dropout(nn.Module):
    """On a CPU, drawing a mask costs more than the matrix product whose output it masks.

    So the mask is a slice, at a random offset, of one long mask that was drawn in advance.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        if not x.is_cpu:
            return nn.functional.dropout(x, self.rate)
        masks = _masks(self.rate, (x.numel() // _OFFSETS).bit_length())
        offset = int(torch.randint(_OFFSETS, ()))
        return x * masks[offset : offset + x.numel()].view(x.shape)


@lru_cache(maxsize=8)
def _masks(rate: float, size_class: int) -> Tensor:
    # A fixed seed, so that a resumed run slices the same masks.
    generator = torch.Generator().manual_seed(0)
    noise = torch.rand((_OFFSETS << size_class) + _OFFSETS, generator=generator)
    return (noise >= rate) / (1 - rate)
