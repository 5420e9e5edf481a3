"""Muon for the hidden matrices, AdamW for the rest, and the learning-rate schedule."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from kovi.config.system import TrainingSettings
from kovi.nn.network import Network

_DECAY_SHARE = 0.7
_MAX_GRADIENT_NORM = 1.0
_NEWTON_SCHULZ = [(3.4445, -4.7750, 2.0315)] * 4


def rate_factor(step: int, progress: float, warmup_steps: int) -> float:
    """Warm up, hold, then fall linearly to zero as `progress` through the budget reaches 1."""
    return min((step + 1) / (warmup_steps + 1), 1.0, (1 - progress) / _DECAY_SHARE)


def orthogonalize(matrices: Tensor) -> Tensor:
    """Push all singular values of [batch, rows, columns] toward 1. Rows must not be the longer."""
    # Most CPUs only emulate bfloat16, which is why torch's own Muon is not used.
    x = matrices if matrices.is_cpu else matrices.bfloat16()
    x = x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
    for a, b, c in _NEWTON_SCHULZ:
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, orthogonalised (Jordan et al., 2024). Equal shapes share each product."""

    def __init__(self, matrices: Iterable[nn.Parameter], weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[tuple(sorted(matrix.shape))].append(matrix)
        defaults = {"lr": 0.0, "momentum": 0.9, "weight_decay": weight_decay}
        super().__init__([{"params": group} for group in by_shape.values()], defaults)

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            directions = [self._direction(matrix, group["momentum"]) for matrix in group["params"]]
            updates = orthogonalize(torch.stack([_wide(direction) for direction in directions]))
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
    def __init__(self, network: Network, settings: TrainingSettings) -> None:
        self._settings = settings
        self._parameters = dict(network.named_parameters())
        hidden, tables, vectors = [], [], []
        for name, parameter in self._parameters.items():
            if parameter.dim() == 1:
                vectors.append(parameter)
            elif "embedding" in name or "factor_heads" in name or settings.optimizer == "adamw":
                tables.append(parameter)
            else:
                hidden.append(parameter)
        groups: list[dict[str, Any]] = [
            {"params": tables, "weight_decay": settings.weight_decay},
            {"params": vectors, "weight_decay": 0.0},
        ]
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        ]
        if hidden:
            self._parts.append(Muon(hidden, settings.weight_decay))

    def update(self, step: int, progress: float) -> None:
        """Apply and clear the gradients."""
        nn.utils.clip_grad_norm_(self._parameters.values(), _MAX_GRADIENT_NORM)
        factor = rate_factor(step, progress, self._settings.warmup_steps)
        for part in self._parts:
            for group in part.param_groups:
                group["lr"] = self._settings.learning_rate * factor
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
