"""What this CPU can do, and which of torch's kernels suit it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel


def has_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()  # no public call before torch 2.13


@contextmanager
def fast_float32(device: torch.device) -> Iterator[None]:
    """Multiply in oneDNN on AMD's AVX-512 CPUs, where torch's default, MKL, is half as fast.

    The way there is to permit bfloat16. oneDNN takes that up only with AMX, which is ruled out
    here, so the products stay float32.
    """
    if device.type != "cpu" or not has_bfloat16() or torch.cpu._is_amx_tile_supported():
        yield
        return
    matmul = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before, matmul.fp32_precision = matmul.fp32_precision, "bf16"
    try:
        # Fused attention would call oneDNN once for each head of each sentence.
        with sdpa_kernel(SDPBackend.MATH):
            yield
    finally:
        matmul.fp32_precision = before
