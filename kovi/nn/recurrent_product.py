"""A matrix that is multiplied at every time step, and differentiated once."""

from typing import Any

import torch
from torch import Tensor


class RecurrentProduct:
    """`product(x)` is `x @ matrix`, where both may have a leading batch dimension.

    Autograd would compute the matrix's gradient at each step and add them up: many thin products,
    each of which writes the whole matrix. Here the steps only record their inputs and gradients,
    and one wide product follows.
    """

    def __init__(self, matrix: Tensor) -> None:
        self._record: list[tuple[Tensor, Tensor]] = []
        self._matrix = _AfterAllSteps.apply(matrix, self._record)

    def __call__(self, x: Tensor) -> Tensor:
        return _Step.apply(x, self._matrix, self._record)


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: Tensor, record: list[tuple[Tensor, Tensor]]) -> Tensor:
        ctx.save_for_backward(x, matrix)
        ctx.record = record
        return x @ matrix

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        (x, matrix), (grad,) = ctx.saved_tensors, grads
        # Under autocast the gradient has the precision that the product had.
        ctx.record.append((x.to(grad.dtype), grad))
        return grad @ matrix.mT.to(grad.dtype), None, None


class _AfterAllSteps(torch.autograd.Function):
    """Every step depends on this node, so its backward pass runs after all of theirs."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, record: list[tuple[Tensor, Tensor]]) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.record = record
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, *_: Tensor) -> tuple[Tensor | None, ...]:
        inputs, grads = (torch.cat(steps, dim=-2) for steps in zip(*ctx.record, strict=True))
        ctx.record.clear()
        return inputs.mT @ grads, None
