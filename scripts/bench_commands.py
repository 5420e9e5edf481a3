"""Time every command, and the Python API, on a tenth of PAIRS and on all of it.

PAIRS is Korean TAB Vietnamese. Run it on an idle machine; docs/performance.md has the figures.
"""

import argparse
import os
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_corpus import seconds_and_gigabytes
from peers import read_pairs, write_lines

from kovi.console import print_table

CONFIG = [
    "corpus: {train: pairs.tsv}",
    "directions: ko-vi",
    "variants: morp-wsd-pos",
    "training: {epochs: 1}",
]
COMMANDS = [
    "translate a.ko",
    "translate a.vi",
    "backtranslate a.ko -o back.tsv",
    "analyze a.ko",
    "analyze a.vi",
    "score other.vi a.vi",
    "clean pairs.tsv -o clean.tsv",
    "align a.ko a.vi",
    "phrases build pairs.tsv -o table",
    "phrases lookup table 사람",
    "prepare config.yaml",
    "train config.yaml",
    "eval config.yaml",
]
CALLS = {
    "Translator.translate": "kovi.Translator.load(to='vi').translate(lines)",
    "analyze, restore": "[kovi.restore(kovi.analyze(line, 'ko'), 'ko') for line in lines]",
    "analyze_all": "list(kovi.analyze_all(lines, 'ko'))",
    "normalize": "[kovi.normalize(line, 'ko') for line in lines]",
}
PRELUDE = "import kovi; lines = open('a.ko', encoding='utf-8').read().splitlines(); "


def measure(ko: list[str], vi: list[str]) -> list[tuple[float, float]]:
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        files = {
            "a.ko": ko,
            "a.vi": vi,
            "other.vi": [" ".join(line.split()[::-1]) for line in vi],
            "pairs.tsv": list(map("\t".join, zip(ko, vi, strict=True))),
            "config.yaml": CONFIG,
        }
        for name, lines in files.items():
            write_lines(Path(name), lines)
        python = [sys.executable, "-c"]
        figures = [seconds_and_gigabytes(*shlex.split(command)) for command in COMMANDS]
        figures += [seconds_and_gigabytes(PRELUDE + c, program=python) for c in CALLS.values()]
        os.chdir("..")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, metavar="PAIRS")
    ko, vi = read_pairs(parser.parse_args().pairs).values()
    small, large = (measure(ko[::step], vi[::step]) for step in (10, 1))
    rows = zip([*COMMANDS, *CALLS], small, large, strict=True)
    print_table(
        f"{len(ko[::10]):,} and {len(ko):,} lines",
        ["", "seconds", "GB", "seconds", "GB"],
        [[name, *few, *many] for name, few, many in rows],
    )


if __name__ == "__main__":
    main()
