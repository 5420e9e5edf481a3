"""The output projection and its cross-entropy as one operation."""

from typing import Any

import torch
from torch import Tensor

# Few enough logits to stay in a CPU's cache. A GPU wants them in large blocks.
_CPU_BLOCK, _GPU_BLOCK = 1 << 20, 1 << 27


def projected_cross_entropy(
    hidden: Tensor, weight: Tensor, labels: Tensor, smoothing: float
) -> Tensor:
    """The summed, label-smoothed cross-entropy of `hidden @ weight.T`.

    hidden: [tokens, width]; weight: [classes, width]; labels: [tokens].
    """
    return _ProjectedCrossEntropy.apply(hidden, weight, labels, smoothing, torch.is_grad_enabled())


class _ProjectedCrossEntropy(torch.autograd.Function):
    """Turns each block of logits into its gradient at once, so the whole table never exists."""

    @staticmethod
    def forward(
        ctx: Any, hidden: Tensor, weight: Tensor, labels: Tensor, smoothing: float, with_grad: bool
    ) -> Tensor:
        classes = len(weight)
        rows = max(256, (_CPU_BLOCK if hidden.is_cpu else _GPU_BLOCK) // classes)
        loss = weight.new_zeros(())
        hidden_grads, weight_grad = [], torch.zeros_like(weight)
        for block, gold in zip(hidden.split(rows), labels[:, None].split(rows), strict=True):
            log_probs = (block @ weight.T).log_softmax(1, dtype=weight.dtype)
            loss -= (1 - smoothing) * log_probs.gather(1, gold).sum()
            loss -= smoothing / classes * log_probs.sum()
            if with_grad:
                grad = log_probs.exp_().sub_(smoothing / classes)
                grad.scatter_add_(1, gold, grad.new_full(gold.shape, smoothing - 1))
                hidden_grads.append(grad @ weight)
                weight_grad += grad.T @ block
        if with_grad:
            ctx.save_for_backward(torch.cat(hidden_grads), weight_grad)
        return loss

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        hidden_grad, weight_grad = ctx.saved_tensors
        return hidden_grad * grads[0], weight_grad * grads[0], None, None, None
