"""How a Transformer learns the order of pieces: added sinusoids, or rotation (Su et al., 2021)."""

from functools import lru_cache

import torch
from torch import Tensor


def sinusoids(length: int, width: int, device: torch.device | None = None) -> Tensor:
    """[length, width]"""
    return _sinusoids(_rounded_up(length), width, device)[:length]


def rotate(projected: Tensor, heads: int, start: int) -> Tensor:
    """Turn the queries and keys in [batch, length, 3 * width] by their positions.

    Neighbouring numbers are one complex number, so it is a single product.
    """
    end = start + projected.size(1)
    turns = _turns(_rounded_up(end), projected.size(2) // 3, heads, projected.device)[start:end]
    pairs = torch.view_as_complex(projected.float().unflatten(2, (-1, 2)))
    return torch.view_as_real(pairs * turns).flatten(2)


def _rounded_up(length: int) -> int:
    return max(256, 1 << length.bit_length())


def _angles(length: int, width: int) -> Tensor:
    return torch.arange(length)[:, None] * 1e4 ** (-torch.arange(0, width, 2) / width)


@lru_cache(maxsize=8)
def _sinusoids(length: int, width: int, device: torch.device | None) -> Tensor:
    angles = _angles(length, width)
    return torch.cat([angles.sin(), angles.cos()], dim=1).to(device)


@lru_cache(maxsize=8)
@torch.inference_mode(False)  # or training could not use a table that decoding had made
def _turns(length: int, width: int, heads: int, device: torch.device) -> Tensor:
    angles = _angles(length, width // heads).repeat(1, heads)
    angles = torch.cat([angles, angles, torch.zeros_like(angles)], dim=1)
    return torch.polar(torch.ones_like(angles), angles).to(device)
