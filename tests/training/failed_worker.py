"""One of torchrun's processes. Its run fails, and must leave none of gloo's threads."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from kovi.config.experiment import load_experiment
from kovi.errors import KoviError
from kovi.pipeline.train import train


def gloo_runs():
    for thread in Path("/proc/self/task").iterdir():
        with suppress(OSError):
            if "gloo" in (thread / "comm").read_text():
                return True
    return False


settings = ["directions=ko-vi", "training.steps=6", "training.learning_rate=1e30"]
experiment = load_experiment(Path(sys.argv[1]), settings)
with pytest.raises(KoviError, match="not finite") as caught:
    train(experiment, experiment.systems())

deadline = time.monotonic() + 10  # a thread that has ended stays listed for a moment
while gloo_runs():
    assert time.monotonic() < deadline, f"gloo's threads outlive the error: {caught.value}"
    time.sleep(0.05)
