"""Muon for the hidden matrices, AdamW for the rest, and the learning-rate schedule."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any

import torch
from torch import Tensor, nn

from kovi.config.system import TrainingSettings
from kovi.nn.network import Network

_DECAY_SHARE = 0.7
_MAX_GRADIENT_NORM = 1.0
# Each row (a, b, c) maps a singular value s to a s + b s^3 + c s^5: steep at first, then gentle.
_NEWTON_SCHULZ = [(3.9, -6.5, 2.9), (3.4445, -4.775, 2.0315), (2.6, -2.6, 0.9)]
# Most rows of an embedding table get a gradient only now and then, so they take longer strides.
_ADAMW_RATE_BESIDE_MUON = 2
# Long strides, or decay, would soon erase what an encoder gave a rare piece.
_ADAMW_RATE_IF_SEEDED = 0.7
# At the full rate a source factor's embedding grows as large as its piece's, and overfits.
_FACTOR_RATE_SHARE = 0.25


def rate_factor(step: int, progress: float, warmup_steps: int) -> float:
    """Warm up, hold, then fall linearly to zero as `progress` through the budget reaches 1."""
    return min((step + 1) / (warmup_steps + 1), 1.0, (1 - progress) / _DECAY_SHARE)


def orthogonalize(matrices: Tensor) -> Tensor:
    """Push all singular values of [batch, rows, columns] toward 1. Rows must not be the longer."""
    # The iteration runs on the small Gram matrix, and the wide one is multiplied once.
    gram = matrices @ matrices.mT
    scale = gram.norm(dim=(1, 2), keepdim=True).clamp(min=1e-24)
    gram /= scale
    factors: list[Tensor] = []
    for a, b, c in _NEWTON_SCHULZ:
        if factors:
            gram = factors[-1] @ gram @ factors[-1]
        factors.append(torch.baddbmm(gram, gram, gram, beta=b, alpha=c))
        factors[-1].diagonal(dim1=1, dim2=2).add_(a)
    return (reduce(torch.bmm, factors) / scale.sqrt()) @ matrices


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, orthogonalised (Jordan et al., 2024). Equal shapes share each product."""

    def __init__(
        self, matrices: Iterable[nn.Parameter], rate: float, weight_decay: float, dtype: torch.dtype
    ) -> None:
        # torch's own Muon always works in bfloat16, which many CPUs only emulate.
        self._dtype = dtype
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[tuple(sorted(matrix.shape))].append(matrix)
        defaults = {"lr": rate, "momentum": 0.9, "weight_decay": weight_decay}
        super().__init__([{"params": group} for group in by_shape.values()], defaults)

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            directions = [self._direction(matrix, group["momentum"]) for matrix in group["params"]]
            updates = orthogonalize(torch.stack([_wide(d.to(self._dtype)) for d in directions]))
            # This scale gives an update the size of AdamW's, so that one rate serves both.
            rate = group["lr"] * 0.2 * updates.size(2) ** 0.5
            for matrix, update in zip(group["params"], updates, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                _wide(matrix).add_(update, alpha=-rate)

    def _direction(self, matrix: Tensor, momentum: float) -> Tensor:
        assert matrix.grad is not None
        state = self.state[matrix]
        if not state:
            state["momentum"] = torch.zeros_like(matrix)
        return matrix.grad.lerp_(state["momentum"].lerp_(matrix.grad, 1 - momentum), momentum)


def _wide(matrix: Tensor) -> Tensor:
    return matrix.T if matrix.size(0) > matrix.size(1) else matrix


class Optimizer:
    def __init__(self, network: Network, settings: TrainingSettings, dtype: torch.dtype) -> None:
        self._settings = settings
        self._parameters = dict(network.named_parameters())
        hidden, tables, factors, vectors = [], [], [], []
        for name, parameter in self._parameters.items():
            if parameter.dim() == 1:
                vectors.append(parameter)
            elif re.match(r"source_embeddings\.[1-9]", name):
                factors.append(parameter)
            elif "embedding" in name or "factor_heads" in name or settings.optimizer == "adamw":
                tables.append(parameter)
            else:
                hidden.append(parameter)
        is_seeded = bool(network.settings.embeddings_from)
        groups: list[dict[str, Any]] = [
            {"params": tables, "weight_decay": 0.0 if is_seeded else settings.weight_decay},
            {"params": factors, "weight_decay": settings.weight_decay, "share": _FACTOR_RATE_SHARE},
            {"params": vectors, "weight_decay": 0.0},
        ]
        rate = settings.peak_rate
        beside_muon = _ADAMW_RATE_IF_SEEDED if is_seeded else _ADAMW_RATE_BESIDE_MUON
        adamw_rate = rate * (beside_muon if hidden else 1)
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups, adamw_rate, betas=(0.9, 0.98), fused=True)
        ]
        if hidden:
            self._parts.append(Muon(hidden, rate, settings.weight_decay, dtype))

    def update(self, step: int, progress: float) -> None:
        """Apply and clear the gradients."""
        nn.utils.clip_grad_norm_(self._parameters.values(), _MAX_GRADIENT_NORM)
        scheduled = rate_factor(step, progress, self._settings.warmup_steps)
        for part in self._parts:
            for group in part.param_groups:
                group["lr"] = part.defaults["lr"] * group.get("share", 1) * scheduled
            part.step()
            part.zero_grad()

    def tensors(self) -> dict[str, Tensor]:
        """The moments, as `<parameter>/<moment>`."""
        return {
            f"{name}/{key}": value
            for name, parameter in self._parameters.items()
            for part in self._parts
            for key, value in part.state.get(parameter, {}).items()
        }

    def load(self, tensors: dict[str, Tensor]) -> None:
        owners = {p: part for part in self._parts for g in part.param_groups for p in g["params"]}
        for path, value in tensors.items():
            name, key = path.split("/")
            parameter = self._parameters[name]
            owners[parameter].state[parameter][key] = value.to(parameter.device, copy=True)
