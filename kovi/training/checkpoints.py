"""What a run leaves on disk so that it can go on: one file, replaced atomically."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from kovi.errors import KoviError
from kovi.files import atomic, check_format, write_text
from kovi.nn.network import Network
from kovi.training.optimizer import Optimizer

FORMAT = 1


@dataclass
class RunState:
    positions: list[list[int]]
    """Where each lane of batches goes on."""
    step: int = 0
    sentences: int = 0
    tokens: int = 0
    seconds: float = 0.0
    recent_loss: float = 0.0
    recent_tokens: int = 0
    """The training loss and tokens since the last validation."""
    curves: list[dict[str, float]] = field(default_factory=list)
    """One record for each validation."""

    @property
    def validations_since_best(self) -> int:
        """By accuracy: on a small corpus the loss turns upward while BLEU is still rising."""
        ranks = [(record["dev_accuracy"], -record["dev_loss"]) for record in self.curves]
        return len(ranks) - 1 - ranks.index(max(ranks)) if ranks else 0


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.last = folder / "last.safetensors"
        self.best = folder / "best.safetensors"
        self.curves = folder / "curves.jsonl"

    def save_last(self, network: Network, optimizer: Optimizer, state: RunState) -> None:
        _write(
            self.last, network.state_dict() | optimizer.tensors(), state=json.dumps(asdict(state))
        )
        write_text(self.curves, "".join(json.dumps(record) + "\n" for record in state.curves))

    def save_best(self, network: Network) -> None:
        _write(self.best, network.state_dict())

    def load_last(self, network: Network, optimizer: Optimizer) -> RunState:
        tensors, metadata = _read(self.last)
        network.load_state_dict({name: tensors.pop(name) for name in network.state_dict()})
        optimizer.load(tensors)
        return RunState(**json.loads(metadata["state"]))

    def load_best(self, network: Network) -> None:
        network.load_state_dict(_read(self.best)[0])


def _write(path: Path, tensors: dict[str, Tensor], **metadata: str) -> None:
    on_cpu = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    with atomic(path) as temporary:
        # Written by Python, so that a full disk is an ordinary OSError.
        temporary.write_bytes(save(on_cpu, {"format": str(FORMAT), **metadata}))


def _read(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as stored:
            check_format(path, "checkpoint", int(stored.metadata()["format"]), FORMAT)
            names = stored.keys()
            return {name: stored.get_tensor(name) for name in names}, stored.metadata()
    except SafetensorError:
        raise KoviError(f"{path} is damaged; delete its folder to train afresh") from None
