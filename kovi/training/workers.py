"""The machine under a run: its device, its memory, and the processes that `torchrun` started."""

import ctypes
import os
import platform
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

import torch
from torch import distributed

from kovi.errors import KoviError


class Workers(NamedTuple):
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Only the first process writes files and messages."""
        return self.rank == 0

    def total(self, values: Sequence[float]) -> list[float]:
        """Sum each value over the processes."""
        if self.size == 1:
            return list(values)
        sums = torch.tensor(values, dtype=torch.float64)
        distributed.all_reduce(sums)
        return sums.tolist()

    def wait_for_all(self) -> None:
        self.total([0])

    def autocast(self) -> AbstractContextManager[object]:
        native = self.device.type == "cuda" and torch.cuda.is_bf16_supported(
            including_emulation=False
        )
        return torch.autocast(self.device.type, torch.bfloat16, enabled=native)


def find_workers(device_name: str) -> Workers:
    if device_name == "cuda" and not torch.cuda.is_available():
        raise KoviError("training.device is cuda, but torch finds no GPU")
    device = torch.device("cpu")
    if device_name != "cpu" and torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    _keep_freed_memory()
    if not distributed.is_initialized():
        return Workers(device)
    return Workers(device, distributed.get_rank(), distributed.get_world_size())


@contextmanager
def process_group() -> Iterator[None]:
    """Join the other processes, if `torchrun` started any."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield
        return
    # Counts travel over gloo even beside GPUs, so that summing them never stalls a GPU.
    distributed.init_process_group("cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and every step would fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 1 << 30)
        libc.mallopt(mmap_threshold, 1 << 30)
