"""Training speed beside OpenNMT-py and Eole. Run it on an idle machine; it takes half an hour.

DIR holds train.tsv, dev.tsv and test.tsv. docs/performance.md explains the figures.
"""

import argparse
import json
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import peers

from kovi.config.experiment import load_experiment
from kovi.files import bundled
from kovi.pipeline.layout import Layout
from kovi.pipeline.starting_point import starting_point
from kovi.pipeline.train import Run
from kovi.training.trainer import Trainer
from kovi.training.workers import find_workers
from kovi.translation.model import Model

CONFIG = bundled("configs") / "fast.yaml"
KOVI = [sys.executable, "-m", "kovi"]
# Steps in one timed interval. The first interval warms up, and the rest are measured.
INTERVAL = {"transformer": 12, "rnn": 5}
INTERVALS = 4
SHAPES = {
    "transformer": "{width: 256, decoder_layers: 2, feed_forward: 768, positions: sinusoidal}",
    "rnn": "{architecture: rnn, width: 500, encoder_layers: 2, decoder_layers: 2}",
}
LIKE_THE_PEERS = [
    f"training={{optimizer: adamw, learning_rate: 0.001, batch_tokens: {peers.BATCH_TOKENS}}}",
    f"subwords={{vocab_size: {peers.VOCAB_SIZE}, sample: none}}",
    "training.precision=float32",
    "variants=baseline",
]
WITH_FACTORS = ["variants=morp-wsd-pos", "subwords.sample=both"]


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def kovi(command: str, settings: list[str]) -> None:
    peers.run(*KOVI, command, CONFIG, *(f"--set={setting}" for setting in settings))


def kovi_run(settings: list[str]) -> Run:
    experiment = load_experiment(CONFIG, [*settings, "training.device=cpu"])
    return Run(Layout(experiment), experiment.systems()[0])


def start(run: Run) -> Trainer:
    return run.trainer(starting_point(*run), find_workers(run.system.training))


def kovi_rates(*variants: list[str]) -> list[float]:
    """Target tokens/s under each list of settings, taking turns, with the data path's share."""
    runs = [kovi_run(settings) for settings in variants]
    trainers = [start(run) for run in runs]
    workers = [find_workers(run.system.training) for run in runs]
    seconds, tokens = np.zeros(len(runs)), np.zeros(len(runs))
    for interval in range(INTERVALS):
        for index, trainer in enumerate(trainers):
            started, before = time.perf_counter(), trainer.state.tokens
            with workers[index].kernels():
                for _ in range(INTERVAL[runs[index].system.model.architecture]):
                    trainer.update()
            if interval:
                seconds[index] += time.perf_counter() - started
                tokens[index] += trainer.state.tokens - before
    batching = [1 / batching_rate(trainer.data.train) for trainer in trainers]
    return (1 / (seconds / tokens + batching)).tolist()


def batching_rate(batcher) -> float:
    started = time.perf_counter()
    batches = batcher.batches(np.arange(len(batcher.source.text)), Random(0))
    return sum(batch.tokens for batch in batches) / (time.perf_counter() - started)


def share_tokens(settings: list[str], folder: Path) -> None:
    """Give the peers exactly the pieces that kovi trains on."""
    batcher = start(kovi_run(settings)).data.train
    for side, encoder in (("src", batcher.source), ("tgt", batcher.target)):
        rows, starts, _ = encoder.encode(np.arange(len(encoder.text)), Random(0))
        sentences = [list(map(str, ids[:-1])) for ids in np.split(rows[:, 0], starts[1:])]
        peers.write_side(folder, side, sentences, list(map(str, range(4, peers.VOCAB_SIZE))))


def throughput(data: Path, scratch: Path) -> dict[str, float]:
    common = [f"data={data}", f"output={scratch / 'throughput'}", *LIKE_THE_PEERS]
    kovi("prepare", [*common, "variants=[baseline, morp-wsd-pos]"])
    share_tokens(common, scratch)
    results = {}
    for architecture, shape in SHAPES.items():
        settings = [*common, f"model={shape}", "model.dropout=0.1"]
        interval = INTERVAL[architecture]
        rates = {
            peer: peers.train(peer, architecture, scratch, INTERVALS * interval, interval)
            for peer in ("opennmt", "eole")
        }
        fastest = max(rates.values())
        rates["kovi"], rates["kovi_auto"] = kovi_rates(
            settings, [*settings, "training.precision=auto"]
        )
        report(f"{architecture}, target tokens/s: {rates}")
        results |= {f"{architecture}_{name}_tokens_per_s": rate for name, rate in rates.items()}
        results[f"{architecture}_throughput"] = rates["kovi"] / fastest
        # The peers run in float32, so this is what a user gets by default, and not like for like.
        results[f"{architecture}_throughput_auto_precision"] = rates["kovi_auto"] / fastest

    # Morphemes change the lengths, so the plain side of this comparison has them too.
    settings = [*common, f"model={SHAPES['transformer']}", "model.dropout=0.1"]
    plain, factored = kovi_rates([*settings, "variants=morp"], [*settings, *WITH_FACTORS])
    report(f"morp {plain:.0f}, morp-wsd-pos with sampling {factored:.0f} target tokens/s")
    return results | {"factors_and_sampling_cost": 1 - factored / plain}


def time_to_bleu(data: Path, scratch: Path) -> dict[str, float]:
    dev = peers.read_pairs(data / "dev.tsv")
    peer = peers.OpenNmtModel(data)
    peer_seconds = peer.train()
    goal = peers.bleu(peer.translate(dev["ko"]), dev["vi"])
    report(f"OpenNMT-py: dev BLEU {goal:.2f} in {peer_seconds:.0f} s")

    # The rate falls to zero at the end of a budget, so a longer budget is a new run from raw text.
    epochs = load_experiment(CONFIG).training.epochs
    for attempt in range(6):
        settings = [f"data={data}", f"output={scratch / str(attempt)}", f"training.epochs={epochs}"]
        started = time.perf_counter()
        kovi("prepare", settings)
        kovi("train", settings)
        seconds = time.perf_counter() - started
        run = kovi_run(settings)
        model = Model.load(run.layout.model(run.system))
        outputs = [found[0].text for found in model.translate(model.analyze(dev["ko"]))]
        reached = peers.bleu(outputs, dev["vi"])
        report(f"kovi, {epochs:.2f} epochs: dev BLEU {reached:.2f} in {seconds:.0f} s")
        if reached >= goal:
            return {
                "time_to_bleu": peer_seconds / seconds,
                "opennmt_seconds": peer_seconds,
                "opennmt_dev_bleu": goal,
                "kovi_seconds": seconds,
                "kovi_dev_bleu": reached,
                "kovi_epochs": epochs,
            }
        epochs *= 1.2
    sys.exit("kovi did not reach the peer's BLEU")


def main() -> None:
    parts = {"throughput": throughput, "time-to-bleu": time_to_bleu}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--json", action="store_true", help="print the results as one JSON line")
    arguments = parser.parse_args()

    results: dict[str, float] = {}
    with TemporaryDirectory() as scratch:
        for name, measure in parts.items():
            if arguments.only in (None, name):
                results |= measure(arguments.data.resolve(), Path(scratch))
    results = {name: round(value, 3) for name, value in results.items()}
    print(
        json.dumps(results)
        if arguments.json
        else "\n".join(f"{k}: {v}" for k, v in results.items())
    )


if __name__ == "__main__":
    main()
