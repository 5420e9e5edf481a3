"""Train the bundled lexicon, and measure how well it tells translations from near misses.

python scripts/build_lexicon.py --data DIR

DIR holds krdict/train.tsv, krdict/headwords.tsv, open/*.tsv and, to measure, test/*.tsv.
"""

import random
import time
from pathlib import Path

import numpy as np
import typer
from sklearn.metrics import roc_auc_score, roc_curve

from kovi.bitext.sources import read_source
from kovi.config.sources import Source
from kovi.console import print_table
from kovi.files import bundled
from kovi.phrases.lexicon import BUNDLED_LEXICON, Lexicon
from kovi.phrases.lexicon_training import train_lexicon
from kovi.text.normalize import normalize

# The Bible and software text would otherwise set the meaning of everyday words.
PAIRS_PER_OPEN_SOURCE = 8000
LONGEST_LINE = 300


def read(path: Path) -> list[tuple[str, str]]:
    pairs = read_source(Source(path=path))
    return list(dict.fromkeys((normalize(p.ko, "ko"), normalize(p.vi, "vi")) for p in pairs))


def training_pairs(data: Path) -> list[tuple[str, str]]:
    pairs = read(data / "krdict" / "train.tsv") + read(bundled("corpus") / "starter")
    for source in map(read, sorted((data / "open").glob("*.tsv"))):
        pairs += random.Random(0).sample(source, min(len(source), PAIRS_PER_OPEN_SOURCE))
    return [pair for pair in pairs if max(map(len, pair)) < LONGEST_LINE]


def measure(lexicon: Lexicon, path: Path) -> list[str]:
    """True pairs against each Korean line with the translation of the line before and after."""
    ko, vi = zip(*read(path), strict=True)
    started = time.process_time()
    true = lexicon.score(ko, vi)
    speed = len(ko) / (time.process_time() - started)
    false = np.append(lexicon.score(ko[1:], vi[:-1]), lexicon.score(ko[:-1], vi[1:]))
    labels, scores = np.repeat([1, 0], [len(true), len(false)]), np.append(true, false)
    accepted, found, _ = roc_curve(labels, scores)
    return [
        path.stem,
        f"{roc_auc_score(labels, scores):.3f}",
        f"{np.maximum(accepted, 1 - found).min():.1%}",
        f"{np.median(true):.2f}",
        f"{np.median(false):.2f}",
        f"{np.mean(true < 0):.1%}",
        f"{speed:,.0f}",
    ]


def main(data: Path = typer.Option(...), train: bool = True) -> None:
    if train:
        headwords = read(data / "krdict" / "headwords.tsv")
        train_lexicon(training_pairs(data), headwords).save(BUNDLED_LEXICON)
    lexicon = Lexicon.load()
    lexicon.score(["물"], ["nước"])  # Loads the compiled loop before anything is timed.
    print_table(
        f"True pairs against their neighbours ({BUNDLED_LEXICON.stat().st_size / 1e6:.1f} MB)",
        ["text", "AUC", "equal error", "true", "false", "true < 0", "pairs/CPU s"],
        [measure(lexicon, path) for path in sorted((data / "test").glob("*.tsv"))],
    )


if __name__ == "__main__":
    typer.run(main)
