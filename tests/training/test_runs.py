"""Nothing is lost: runs that are stopped, killed, shared between processes or refused."""

import errno
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close

from kovi.config.experiment import load_experiment
from kovi.errors import KoviError
from kovi.pipeline.layout import Layout, exclusive
from kovi.pipeline.train import train

NAME = "morp-wsd-pos.ko-vi"
LONG = ["training.steps=90", "training.validate_every=20", "training.checkpoint_minutes=0"]
TORCHRUN = [
    "-m",
    "torch.distributed.run",
    "--standalone",
    "--local-addr=127.0.0.1",
    "--nproc-per-node=2",
]


def train_here(config, *settings):
    experiment = load_experiment(config, ["directions=ko-vi", *settings])
    train(experiment, experiment.systems())


def command(config, *settings, launcher=()):
    overrides = [f"--set={setting}" for setting in ("directions=ko-vi", *settings)]
    return [sys.executable, *launcher, "-m", "kovi", "train", str(config), *overrides]


def checkpoint(config, name="last.safetensors"):
    return config.parent / "run" / "checkpoints" / NAME / name


def weights(config):
    return config.parent / "run" / "models" / NAME / "weights.safetensors"


def curves(config):
    records = map(json.loads, checkpoint(config, "curves.jsonl").read_text().splitlines())
    return [(record["step"], record["dev_loss"], record["dev_accuracy"]) for record in records]


def stop_after_a_new_checkpoint(config, settings, number):
    def stamp():
        return checkpoint(config).exists() and checkpoint(config).stat().st_mtime_ns

    before = stamp()
    with subprocess.Popen(command(config, *settings), stderr=subprocess.PIPE, text=True) as process:
        while stamp() == before and process.poll() is None:
            time.sleep(0.005)
        time.sleep(0.1)
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert not weights(config).exists()


@pytest.mark.parametrize(
    ("architecture", "signals"),
    [("transformer", [signal.SIGINT, signal.SIGKILL, signal.SIGTERM]), ("rnn", [signal.SIGKILL])],
)
def test_a_broken_run_equals_an_unbroken_one_bit_for_bit(copy_config, architecture, signals):
    settings = [*LONG, f"model.architecture={architecture}"]
    unbroken, broken = copy_config(), copy_config()
    train_here(unbroken, *settings)
    for number in signals:
        stop_after_a_new_checkpoint(broken, settings, number)
    assert "from step" in subprocess.check_output(
        command(broken, *settings), stderr=subprocess.STDOUT, text=True
    )
    assert weights(broken).read_bytes() == weights(unbroken).read_bytes()
    assert curves(broken) == curves(unbroken)


def test_two_processes_make_the_update_of_one_with_the_joined_batch(copy_config):
    one, two = copy_config(), copy_config()
    settings = ["training.steps=6", "training.learning_rate=0.004", "training.precision=float32"]
    train_here(one, *settings, "training.accumulate=4")
    subprocess.run(command(two, *settings, "training.accumulate=2", launcher=TORCHRUN), check=True)
    assert_close(load_file(weights(two)), load_file(weights(one)), atol=2e-4, rtol=0)
    assert curves(two)[0] == pytest.approx(curves(one)[0], rel=1e-5)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the names of threads from /proc")
def test_the_process_groups_threads_end_with_the_run_even_a_failed_one(copy_config):
    script = Path(__file__).with_name("failed_worker.py")
    subprocess.run([sys.executable, *TORCHRUN, script, copy_config()], check=True, timeout=120)


def test_a_full_disk_leaves_the_last_checkpoint(copy_config, monkeypatch):
    config, write_bytes, good = copy_config(), Path.write_bytes, []

    def fill_up(path, content):
        if len(good) == 3:
            write_bytes(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        good.append(content)
        return write_bytes(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", fill_up)
        train_here(config, "training.steps=8", "training.checkpoint_minutes=0")
    assert checkpoint(config).read_bytes() == good[-1]
    train_here(config, "training.steps=8")
    assert weights(config).exists()


def test_a_loss_that_is_not_finite_stops_the_run(copy_config):
    config = copy_config()
    with pytest.raises(KoviError, match="not finite"):
        train_here(config, "training.learning_rate=1e30", "training.steps=10")
    assert not checkpoint(config).exists()


def test_a_second_run_in_the_same_folder_is_refused(copy_config):
    experiment = load_experiment(config := copy_config())
    with exclusive(Layout(experiment).checkpoints(experiment.systems()[0])):
        refused = subprocess.run(command(config), capture_output=True, text=True)
    assert refused.returncode == 1
    assert "already at work" in refused.stderr.splitlines()[-1]


def test_overfitting_stops_early_and_keeps_the_best(copy_config, capsys):
    config = copy_config()
    train_here(config, "training.steps=5000", "training.validate_every=15", "training.patience=2")
    assert "has not risen in 2 validations" in capsys.readouterr().err
    ranks = [(accuracy, -loss) for _, loss, accuracy in curves(config)]
    assert ranks.index(max(ranks)) == len(ranks) - 3
    best, last = (load_file(checkpoint(config, f"{name}.safetensors")) for name in ("best", "last"))
    assert_close(load_file(weights(config)), best)
    assert not last["target_embedding.weight"].equal(best["target_embedding.weight"])


@pytest.mark.parametrize(
    ("budget", "reason"), [("epochs=1.5", "1.5 epochs"), ("minutes=0.005", "0.005 minutes")]
)
def test_budgets(copy_config, capsys, budget, reason):
    train_here(copy_config(), "training.steps=null", f"training.{budget}")
    assert f"the budget of {reason} is spent" in capsys.readouterr().err


def test_each_epoch_is_validated_by_default(copy_config):
    train_here(config := copy_config(), "training.steps=null", "training.epochs=2.5")
    assert len(curves(config)) == 3


def test_fine_tuning_starts_from_the_models_weights_and_shape(copy_config, tiny_run):
    parent, config = tiny_run.output / "models" / NAME, copy_config()
    gentle = ["training.steps=1", "training.learning_rate=1e-6", "model.width=64"]
    train_here(config, f"training.init_from={parent}", *gentle)
    assert_close(
        load_file(weights(config)), load_file(parent / "weights.safetensors"), atol=1e-4, rtol=0
    )
    with pytest.raises(KoviError, match="cannot start"):
        train_here(copy_config(), f"training.init_from={parent}", "variants=morp")
    with pytest.raises(KoviError, match="no model that translates into Korean"):
        train_here(copy_config(), f"training.init_from={parent}", "directions=vi-ko")
