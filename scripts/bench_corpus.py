"""Cleaning and alignment beside OpusFilter, Gale-Church and LaBSE. See docs/cleaning.md.

quality   F1 of noise removal and of alignment; --semantic adds the rows that need LaBSE
speed     pairs/s of whole commands, on an idle machine (Linux, about 2 minutes)
scale     time and memory to prepare 0.2 and 2 million pairs, and to start training (Linux)
fit       the weights in kovi/bitext/evidence.py, from FLORES dev

DIR holds krdict/train.tsv and, in test/, flores200_dev.tsv, flores200_devtest.tsv and wmt24pp.tsv.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus_baselines as baselines
import numpy as np
import peers
from corpus_trials import Document, add_noise, f1, make_documents, read_pairs, single_sentences
from sklearn.linear_model import LogisticRegression

from kovi.bitext import evidence
from kovi.bitext.alignment import align_texts
from kovi.bitext.cleaning import clean
from kovi.bitext.filters import Reason
from kovi.bitext.pair import Pair
from kovi.config.cleaning import Cleaning
from kovi.config.phrases import DEFAULT_ENCODER
from kovi.console import print_table
from kovi.files import read_lines

KOVI = [sys.executable, "-m", "kovi"]
SEEDS = (11, 12)


def kovi_drops(pairs: list[Pair], settings: Cleaning) -> set[int]:
    """The lines that lose any sentence, other than as the duplicate of one that is kept."""
    verdicts = clean(pairs, settings)
    return {pair.line for pair, reason in verdicts if reason not in (None, Reason.DUPLICATE)}


def kovi_beads(documents: list[Document], encoder: str | None) -> list[set[tuple[str, str]]]:
    return [{pair[:2] for pair in align_texts(ko, vi, encoder)} for ko, vi, _ in documents]


def cleaning_scores(drops: Callable, pairs: list[Pair]) -> str:
    found, noise = set(), set()
    for seed in SEEDS:
        noisy, labels = add_noise(pairs, seed)
        found |= {(seed, line) for line in drops(noisy, labels)}
        noise |= {(seed, line) for line, label in enumerate(labels) if label}
    lost = len(found - noise) / (len(SEEDS) * len(pairs) - len(noise))
    return f"{f1(found, noise):.1f} ({lost:.1%})"


def alignment_score(beads: Callable, documents: list[Document]) -> str:
    found = {(index, bead) for index, some in enumerate(beads(documents)) for bead in some}
    gold = {(index, bead) for index, document in enumerate(documents) for bead in document.gold}
    return f"{f1(found, gold):.1f}"


def quality(data: Path, semantic: bool) -> None:
    cleaners = {
        "OpusFilter": lambda pairs, _: baselines.opusfilter_drops(pairs),
        "kovi, rules alone": lambda pairs, _: kovi_drops(pairs, Cleaning(lexical=False)),
        "kovi": lambda pairs, _: kovi_drops(pairs, Cleaning()),
    }
    aligners = {"Gale-Church": baselines.gale_church, "kovi": partial(kovi_beads, encoder=None)}
    if semantic:
        cleaners["LaBSE"] = baselines.labse_drops
        cleaners["kovi --semantic"] = lambda pairs, _: kovi_drops(pairs, Cleaning(semantic=True))
        aligners["LaBSE"] = baselines.labse_beads
        aligners["kovi --semantic"] = partial(kovi_beads, encoder=DEFAULT_ENCODER)
    texts = {
        name: read_pairs(data / f"test/{name}.tsv") for name in ("flores200_devtest", "wmt24pp")
    }
    texts["wmt24pp"] = single_sentences(texts["wmt24pp"])
    print_table(
        "Noise removal: F1 (clean pairs lost)",
        ["", *(f"{name} {len(SEEDS)} x {len(pairs)}" for name, pairs in texts.items())],
        [
            [name, *(cleaning_scores(drops, pairs) for pairs in texts.values())]
            for name, drops in cleaners.items()
        ],
    )
    trials = [[d for seed in SEEDS for d in make_documents(p, seed)] for p in texts.values()]
    print_table(
        "Alignment: F1",
        ["", *(f"{n} {sum(len(d.gold) for d in t)}" for n, t in zip(texts, trials, strict=True))],
        [[name, *(alignment_score(beads, t) for t in trials)] for name, beads in aligners.items()],
    )


def fit(data: Path, semantic: bool) -> None:
    """True pairs against each neighbour and a random line, which weigh as much together."""
    ko, vi, *_ = zip(*read_pairs(data / "test/flores200_dev.tsv"), strict=True)
    lines = np.arange(len(ko))
    shuffled = np.random.default_rng(0).permutation(lines)
    rows = np.tile(lines, 4)
    columns = np.concatenate([lines, np.roll(lines, 1), np.roll(lines, -1), shuffled])
    features = evidence.Evidence(ko, vi, DEFAULT_ENCODER if semantic else None).features(
        rows, columns
    )
    model = LogisticRegression(C=1, class_weight="balanced", max_iter=1000)
    model.fit(features[:, 1:], rows == columns)
    print(np.append(model.intercept_, model.coef_).round(3).tolist())


def speed(data: Path, scratch: Path) -> None:
    """Each tool from file to file, start-up included, on one core and on all."""
    corpus = data / "krdict/train.tsv"
    pairs = [line.split("\t") for line in read_lines(corpus)]
    kovi = [*KOVI, "clean", corpus, "-o", scratch / "clean.tsv"]
    peers.run(*kovi)  # numba compiles once after installing
    cores = sorted(os.sched_getaffinity(0))
    rates = defaultdict(list)
    for used in (cores[:1], cores):
        os.sched_setaffinity(0, used)
        for name, command in {
            "OpusFilter": baselines.opusfilter_command(pairs, scratch, jobs=len(used)),
            "kovi clean --no-lexical": [*kovi, "--no-lexical"],
            "kovi clean": kovi,
        }.items():
            started = time.perf_counter()
            peers.run(*command)
            rates[name].append(round(len(pairs) / (time.perf_counter() - started)))
    rows = [[name, *row] for name, row in rates.items()]
    print_table(
        f"Pairs/s on {len(pairs):,} definitions", ["", "1 core", f"{len(cores)} cores"], rows
    )


def recombine(data: Path, count: int, path: Path) -> None:
    """Distinct pairs, each of two short definitions joined by a comma."""
    short = [
        (ko.rstrip("."), vi.rstrip("."))
        for ko, vi, *_ in read_pairs(data / "krdict/train.tsv")
        if len(ko) < 25 and "." not in ko[:-1]
    ]
    short = list(dict(short).items())
    with path.open("w", encoding="utf-8") as stream:
        for index in random.Random(0).sample(range(len(short) ** 2), count):
            (ko, vi), (more_ko, more_vi) = (short[part] for part in divmod(index, len(short)))
            stream.write(f"{ko}, {more_ko}.\t{vi}, {more_vi.lower()}.\n")


def resident_bytes(pid: int | str) -> int:
    """Of a process and all its descendants."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = [
            c for f in Path(f"/proc/{pid}/task").glob("*/children") for c in f.read_text().split()
        ]
    except OSError:
        return 0
    return pages * resource.getpagesize() + sum(map(resident_bytes, children))


def seconds_and_gigabytes(*arguments: object, program: list[str] = KOVI) -> tuple[float, float]:
    """A kovi command's seconds, and the peak gigabytes of it and its workers together."""
    command = [*program, *map(str, arguments)]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return round(time.perf_counter() - started, 1), round(peak / 1e9, 2)


def scale(data: Path, scratch: Path, largest: int) -> None:
    rows, path = [], scratch / "config.yaml"
    for count in (largest // 10, largest):
        recombine(data, count, scratch / "pairs.tsv")
        config = {
            "output": f"run{count}",
            "corpus": {"train": "pairs.tsv"},
            "variants": "morp-wsd-pos",
            "directions": "ko-vi",
            "training": {"steps": 1},
        }
        path.write_text(json.dumps(config))
        prepared, started = (seconds_and_gigabytes(stage, path) for stage in ("prepare", "train"))
        rows.append([f"{count:,}", *prepared, *started])
    print_table("Scale", ["pairs", "prepare, s", "peak GB", "train 1 step, s", "peak GB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--only", choices=["quality", "speed", "scale", "fit"])
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--pairs", type=int, default=2_000_000, help="the larger size of `scale`")
    arguments = parser.parse_args()
    # kovi and the baseline share one store of embeddings, since each takes so long to compute.
    evidence.Encoder = baselines.stored_encoder
    with TemporaryDirectory() as scratch:
        parts = {
            "quality": partial(quality, semantic=arguments.semantic),
            "speed": partial(speed, scratch=Path(scratch)),
            "scale": partial(scale, scratch=Path(scratch), largest=arguments.pairs),
            "fit": partial(fit, semantic=arguments.semantic),
        }
        for name in [arguments.only] if arguments.only else ["quality", "speed"]:
            parts[name](arguments.data.resolve())


if __name__ == "__main__":
    main()
