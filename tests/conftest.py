import shutil
import subprocess
import sys

import pytest
import yaml
from hypothesis import settings

from kovi.config.experiment import load_experiment
from kovi.errors import KoviError
from kovi.files import bundled, read_lines

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TINY = {
    "output": "run",
    "corpus": {"train": "pairs.tsv", "cleaning": {"dev_size": 10, "test_size": 20}},
    "variants": ["morp-wsd-pos"],
    "subwords": {"vocab_size": 1200},
    "model": {"width": 32, "encoder_layers": 1, "decoder_layers": 1, "feed_forward": 64},
    "training": {"steps": 60, "batch_tokens": 300, "learning_rate": 0.02, "warmup_steps": 5},
}


@pytest.fixture(scope="session")
def encoder_name():
    """A small multilingual encoder. Its tests are skipped where the hub is out of reach."""
    from kovi.phrases.encoder import Encoder

    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    try:
        Encoder(name)
    except KoviError as error:
        pytest.skip(str(error))
    return name


@pytest.fixture(scope="session")
def starter_pairs():
    files = sorted(bundled("corpus").glob("starter/*.tsv"))
    return [tuple(line.split("\t")) for file in files for line in read_lines(file)]


@pytest.fixture(scope="session")
def tiny_config(tmp_path_factory, starter_pairs):
    """A config of 300 pairs and very small models, already prepared. Do not change its folder."""
    from kovi.pipeline.prepare import prepare

    folder = tmp_path_factory.mktemp("tiny")
    pairs = starter_pairs[:: len(starter_pairs) // 300][:300]
    (folder / "pairs.tsv").write_text("".join(f"{ko}\t{vi}\n" for ko, vi in pairs), "utf-8")
    (folder / "config.yaml").write_text(yaml.safe_dump(TINY))
    prepare(load_experiment(folder / "config.yaml"))
    return folder / "config.yaml"


@pytest.fixture(scope="session")
def copy_config(tiny_config, tmp_path_factory):
    """Makes a fresh copy of the prepared tiny experiment, and returns its config's path."""

    def copy():
        folder = tmp_path_factory.mktemp("experiment") / "실험 1"
        return shutil.copytree(tiny_config.parent, folder) / tiny_config.name

    return copy


@pytest.fixture(scope="session")
def tiny_run(copy_config):
    """An Experiment with a barely trained morp-wsd-pos model for each direction."""
    from kovi.pipeline.train import train

    experiment = load_experiment(copy_config())
    train(experiment, experiment.systems())
    return experiment


@pytest.fixture(scope="session")
def kovi():
    """Runs the command in a process of its own."""

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "kovi", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")

    return run
