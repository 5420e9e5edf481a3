"""The sense tagger's size, load time and cost beside Kiwi, and its scores on each half of a sample.

python scripts/bench_senses.py --data DIR [--half dev|test]

DIR holds senses/utagger_sample.tsv and, for the scores, krdict/entries.jsonl.gz.
"""

import argparse
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from kovi.bitext.krdict import read_entries
from kovi.files import BUNDLED_SENSES, read_lines
from kovi.senses.evaluate import score, utagger_cases
from kovi.text import korean
from kovi.text.senses import SenseTagger

HALVES = ("test", "dev")


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of three runs. CPU time, because Kiwi runs on several threads."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path, default=BUNDLED_SENSES)
    parser.add_argument("--half", choices=HALVES, help="score this half instead of timing")
    args = parser.parse_args()
    tagger = SenseTagger.load(args.model)
    sample = {
        line: line.split("\t")[0] for line in read_lines(args.data / "senses/utagger_sample.tsv")
    }

    if args.half:
        half = [
            line for line, s in sample.items() if HALVES[zlib.crc32(s.encode()) % 2] == args.half
        ]
        entries = read_entries(args.data / "krdict/entries.jsonl.gz")
        print(score(tagger, utagger_cases(entries, half)))
        return

    lines = list(sample.values())
    sentences = korean.morphemes(lines)
    kiwi = cpu_seconds(lambda: list(korean.kiwi().tokenize(lines)))
    tagging = cpu_seconds(lambda: tagger.tag(sentences))
    print(f"size     {args.model.stat().st_size / 1e6:.1f} MB")
    print(f"load     {cpu_seconds(lambda: SenseTagger.load(args.model)):.2f} s")
    print(f"Kiwi     {len(lines) / kiwi:,.0f} sentences/s")
    print(f"tagging  {len(lines) / tagging:,.0f} sentences/s, adding {tagging / kiwi:.0%} to Kiwi")


if __name__ == "__main__":
    main()
