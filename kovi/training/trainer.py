"""The training loop."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.parallel import DistributedDataParallel

from kovi.config.system import TrainingSettings
from kovi.errors import KoviError
from kovi.nn.network import Network
from kovi.training.batches import Batch, Batcher, Lane, Position, prefetched
from kovi.training.checkpoints import Checkpoints, RunState
from kovi.training.optimizer import Optimizer
from kovi.training.workers import Workers

_VALIDATION_STEPS = 1000


class TrainingData(NamedTuple):
    train: Batcher
    weights: NDArray[np.float32]
    dev: Batcher


class Trainer:
    """Trains `network` from where its checkpoints left off."""

    def __init__(
        self,
        network: Network,
        data: TrainingData,
        settings: TrainingSettings,
        seed: int,
        checkpoints: Checkpoints,
        workers: Workers,
    ) -> None:
        self.network = network.to(workers.device)
        self.data = data
        self._settings, self._seed = settings, seed
        self._checkpoints, self._workers = checkpoints, workers
        self._optimizer = Optimizer(network, settings, workers.dtype)
        self._epoch_sentences = float(data.weights.sum(dtype=np.float64))
        self._dev = data.dev.batches(np.arange(len(data.dev.source.text)), Random(0))

        lanes = workers.size * settings.accumulate
        if self._epoch_sentences < lanes:
            raise KoviError(f"the corpus has too few pairs for {lanes} batches in each update")
        self.state = self._resume(lanes)
        first = workers.rank * settings.accumulate
        self._lanes = {
            lane: self._prefetch(
                Lane(
                    data.train,
                    data.weights,
                    seed,
                    (lane, lanes),
                    Position(*self.state.positions[lane]),
                )
            )
            for lane in range(first, first + settings.accumulate)
        }
        self._parallel = DistributedDataParallel(network) if workers.size > 1 else None
        self._loss = torch.zeros((), dtype=torch.float64, device=workers.device)

    def _resume(self, lanes: int) -> RunState:
        if not self._checkpoints.last.exists():
            return RunState([list(Position()) for _ in range(lanes)])
        state = self._checkpoints.load_last(self.network, self._optimizer)
        if len(state.positions) != lanes:
            # Another number of processes shares the corpus out differently: repeat this epoch.
            state.positions = [list(Position(state.positions[0][0])) for _ in range(lanes)]
        return state

    def _prefetch(self, lane: Lane) -> Iterator[Batch]:
        if self._workers.device.type == "cpu":
            return iter(lane)
        return prefetched(lane, pin_memory=True)

    @property
    def epochs(self) -> float:
        return self.state.sentences / self._epoch_sentences

    def _budget(self) -> tuple[float, str]:
        """The share that is spent of the budget nearest its end, and that budget."""
        budgets = [
            (self.epochs, self._settings.epoch_budget, "epochs"),
            (self.state.step, self._settings.steps, "steps"),
            (self.state.seconds / 60, self._settings.minutes, "minutes"),
        ]
        return max((spent / limit, f"{limit:g} {unit}") for spent, limit, unit in budgets if limit)

    def _reason_to_stop(self) -> str | None:
        spent, budget = self._budget()
        if spent >= 1:
            return f"the budget of {budget} is spent"
        if self.state.validations_since_best >= self._settings.patience:
            return f"dev accuracy has not risen in {self._settings.patience} validations"
        return None

    def run(self, on_step: Callable[[float], None]) -> str:
        """Train to the end, leave the best weights in the network, and say why it stopped.

        `on_step` is told the share of the budget that is spent.
        """
        saved_at = self.state.seconds
        started = time.monotonic() - self.state.seconds
        with self._workers.kernels(), _deferred_signals() as signalled:
            while not (reason := self._reason_to_stop()):
                epoch = int(self.epochs)
                self.update()
                # All processes must act on one clock and stop at the same step.
                clock = time.monotonic() - started if self._workers.leads else 0
                self.state.seconds, interrupted = self._workers.total([clock, signalled.is_set()])
                if validates := self._is_validation_due(int(self.epochs) > epoch):
                    self._validate()
                overdue = self.state.seconds - saved_at >= 60 * self._settings.checkpoint_minutes
                if validates or overdue or interrupted:
                    self._save()
                    saved_at = self.state.seconds
                if interrupted:
                    raise KoviError(
                        f"interrupted at step {self.state.step:,}; run the command again to go on"
                    )
                on_step(self._budget()[0])
        if self._workers.leads:
            self._checkpoints.load_best(self.network)
        return reason

    def update(self) -> None:
        """One step of the optimiser, on one batch from each lane."""
        settings, state = self._settings, self.state
        batches = {lane: next(stream) for lane, stream in self._lanes.items()}
        counts = [(batch.tokens, len(batch.target)) for batch in batches.values()]
        tokens, sentences = map(int, self._workers.total(np.sum(counts, axis=0).tolist()))
        self.network.train()
        for lane, batch in batches.items():
            # Dropout follows from the step, so a checkpoint needs no generator's state.
            torch.manual_seed(Random(f"{self._seed} {state.step} {lane}").getrandbits(63))
            more_follow = lane != max(batches)
            with self._parallel.no_sync() if self._parallel and more_follow else nullcontext():
                with self._workers.autocast():
                    loss = (self._parallel or self.network)(
                        *self._on_device(batch), settings.label_smoothing, settings.factor_weight
                    )
                # DistributedDataParallel averages over the processes, where the sum is wanted.
                (loss * (self._workers.size / tokens)).backward()
            self._loss += loss.detach()
            state.positions[lane] = list(batch.following)
        self._optimizer.update(state.step, self._budget()[0])
        state.step += 1
        state.sentences += sentences
        state.tokens += tokens
        state.recent_tokens += tokens

    def _on_device(self, batch: Batch) -> list[torch.Tensor]:
        return [side.to(self._workers.device, non_blocking=True) for side in batch[:2]]

    def _is_validation_due(self, ended_epoch: bool) -> bool:
        every = self._settings.validate_every
        if self._budget()[0] >= 1 or (ended_epoch and not every):
            return True
        return self.state.step % (every or _VALIDATION_STEPS) == 0

    def _validate(self) -> None:
        self.network.eval()
        share = self._dev[self._workers.rank :: self._workers.size]
        sums = np.zeros(2)
        with self._workers.autocast():
            for batch in share:
                sums += self.network.assess(*self._on_device(batch))
        tokens = sum(batch.tokens for batch in self._dev)
        dev_loss, dev_accuracy = (total / tokens for total in self._workers.total(sums.tolist()))
        self._collect_loss()
        self._require_finite(dev_loss)
        state = self.state
        state.curves.append(
            {
                "step": state.step,
                "epoch": self.epochs,
                "seconds": state.seconds,
                "tokens": state.tokens,
                "train_loss": state.recent_loss / state.recent_tokens,
                "dev_loss": dev_loss,
                "dev_accuracy": dev_accuracy,
            }
        )
        state.recent_loss, state.recent_tokens = 0.0, 0
        if self._workers.leads and state.validations_since_best == 0:
            self._checkpoints.save_best(self.network)

    def _collect_loss(self) -> None:
        """Read the loss only now and then: doing so at every step would stall a GPU."""
        self.state.recent_loss += self._workers.total([float(self._loss)])[0]
        self._loss.zero_()
        self._require_finite(self.state.recent_loss)

    def _require_finite(self, value: float) -> None:
        if not math.isfinite(value):
            raise KoviError(
                f"the loss is not finite by step {self.state.step}; lower training.learning_rate"
            )

    def _save(self) -> None:
        self._collect_loss()
        own = np.array(self.state.positions)
        own[[lane not in self._lanes for lane in range(len(own))]] = 0
        everyone = self._workers.total(own.flatten().tolist())
        self.state.positions = np.reshape(everyone, own.shape).astype(int).tolist()
        if self._workers.leads:
            self._checkpoints.save_last(self.network, self._optimizer, self.state)


@contextmanager
def _deferred_signals() -> Iterator[threading.Event]:
    """Note Ctrl-C and SIGTERM in an event, so that a step is finished and saved first."""
    signalled = threading.Event()
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    handlers = {number: signal.signal(number, lambda *_: signalled.set()) for number in numbers}
    try:
        yield signalled
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
