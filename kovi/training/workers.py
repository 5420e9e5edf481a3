"""The machine under a run: its device, its memory, and the processes that `torchrun` started."""

import ctypes
import importlib
import os
import platform
import traceback
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

import torch
from torch import distributed

from kovi.config.system import TrainingSettings
from kovi.errors import KoviError
from kovi.nn import cpu


class Workers(NamedTuple):
    device: torch.device
    dtype: torch.dtype
    """The precision of matrix products. Weights and their moments are always float32."""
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
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def kernels(self) -> AbstractContextManager[None]:
        """Unlike `autocast`, it belongs around the backward pass and the optimiser too."""
        return cpu.fast_float32(self.device) if self.dtype == torch.float32 else nullcontext()


def find_workers(settings: TrainingSettings) -> Workers:
    if settings.device == "cuda" and not torch.cuda.is_available():
        raise KoviError("training.device is cuda, but torch finds no GPU")
    device = torch.device("cpu")
    if settings.device != "cpu" and torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    is_short = settings.precision == "auto" and _has_bfloat16(device)
    dtype = torch.bfloat16 if is_short else torch.float32
    _keep_freed_memory()
    _keep_few_kernels()
    if not distributed.is_initialized():
        return Workers(device, dtype)
    return Workers(device, dtype, distributed.get_rank(), distributed.get_world_size())


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: where it is emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return cpu.has_bfloat16()


@contextmanager
def process_group() -> Iterator[None]:
    """Join the other processes, if `torchrun` started any.

    The group's threads end only with the last reference to it, so none may outlast the block:
    a thread that is still at work as Python exits aborts the process, or hangs it.
    """
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield
        return
    # torch imports this by itself later, when its default arguments would keep the group.
    importlib.import_module("torch.distributed.nn")
    # Counts travel over gloo even beside GPUs, so that summing them never stalls a GPU.
    distributed.init_process_group("cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo")
    try:
        yield
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # they keep the trainer, and it the group
        raise
    finally:
        distributed.destroy_process_group()


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and every step would fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 1 << 30)
        libc.mallopt(mmap_threshold, 1 << 30)


def _keep_few_kernels() -> None:
    """oneDNN keeps a kernel for each of the last 1,024 shapes, and every batch has new ones.

    They are seldom used again, and fragment the heap until it is twice as large, and slow.
    """
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "48")
