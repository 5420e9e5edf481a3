"""Time `kovi score` against sacreBLEU's own command on the same three outputs.

    python scripts/bench_scoring.py PAIRS.tsv

The outputs are the references with a share of their words replaced and swapped. Both commands
give BLEU, chrF++ and TER with a paired bootstrap test, and their scores must agree.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from kovi.config.names import LANGS
from kovi.console import print_table
from kovi.files import read_lines
from kovi.text.normalize import normalize
from kovi.text.parallel import usable_cores

NOISE = (0.5, 0.4, 0.3)
METRICS = ("bleu", "chrf", "ter")


def corrupt(lines: list[str], rate: float) -> list[str]:
    rng, vocabulary = random.Random(rate), " ".join(lines).split()
    noisy = []
    for line in lines:
        words = [rng.choice(vocabulary) if rng.random() < rate else word for word in line.split()]
        cut = rng.randrange(len(words))
        noisy.append(" ".join(words[cut:] + words[:cut] if rng.random() < rate else words))
    return noisy


def timed(*command: object) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", *map(str, command)], capture_output=True, check=True
    )
    return time.perf_counter() - started, done.stdout.decode()


def race(references: list[str], lang: str, folder: Path) -> list[object]:
    reference, *outputs = (folder / name for name in ["reference", *map(str, NOISE)])
    texts = [references, *(corrupt(references, rate) for rate in NOISE)]
    for path, lines in zip([reference, *outputs], texts, strict=True):
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    ours, records = timed("kovi", "score", *outputs, reference, "--lang", lang, "--json")
    # sacreBLEU 2.6 fails to write a paired test as JSON.
    options = f"-l xx-{lang} -m bleu chrf ter --chrf-word-order 2 -f text -w 4 --paired-bs"
    jobs = "--paired-jobs", usable_cores() if lang == "vi" else 1  # It cannot pickle MeCab.
    theirs, table = timed("sacrebleu", reference, "-i", *outputs, *options.split(), *jobs)
    scores = [f"{found[key]:.4f}" for found in json.loads(records) for key in METRICS]
    assert scores == re.findall(r"([\d.]+) \([\d.]+ ±", table), (scores, table)
    return [lang, len(references), f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", type=Path, help="Korean TAB Vietnamese")
    pairs = [line.split("\t") for line in read_lines(parser.parse_args().pairs)]
    with TemporaryDirectory() as folder:
        rows = [
            race([normalize(pair[side], lang) for pair in pairs], lang, Path(folder))
            for side, lang in enumerate(LANGS)
        ]
    print_table("Seconds, whole process", ["", "lines", "kovi", "sacreBLEU", "ratio"], rows)


if __name__ == "__main__":
    main()
