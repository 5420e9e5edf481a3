"""The account of a cleaning run: every dropped pair, the counts, and a report to look through."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from jinja2 import Environment, PackageLoader, StrictUndefined

from kovi.bitext.cleaning import Verdict
from kovi.bitext.filters import Reason
from kovi.bitext.pair import Pair
from kovi.console import print_table, progress_bar
from kovi.files import atomic, write_text

_SAMPLES = 10
_BINS = 30


class Ledger:
    def __init__(self, dropped: IO[str]) -> None:
        self._dropped = dropped
        self._random = random.Random(0)
        self._sources: defaultdict[str, Counter[Reason | None]] = defaultdict(Counter)
        self._totals: Counter[Reason | None] = Counter()
        self._samples: defaultdict[Reason, list[Pair]] = defaultdict(list)
        self._ko_words: Counter[int] = Counter()
        self._vi_words: Counter[int] = Counter()
        self._ratios: Counter[int] = Counter()

    def sift(self, verdicts: Iterable[Verdict]) -> Iterator[Pair]:
        """Record the dropped pairs and pass on the rest."""
        for pair, reason in verdicts:
            if reason:
                self._drop(pair, reason)
            else:
                yield pair

    def keep(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """Record the pairs that have passed every check, and pass them on."""
        for pair in pairs:
            self._sources[pair.source][None] += 1
            self._totals[None] += 1
            self._ko_words[pair.ko.count(" ") + 1] += 1
            self._vi_words[pair.vi.count(" ") + 1] += 1
            self._ratios[5 * len(pair.vi) // len(pair.ko)] += 1
            yield pair

    def _drop(self, pair: Pair, reason: Reason) -> None:
        self._sources[pair.source][reason] += 1
        self._totals[reason] += 1
        cells = (" ".join(pair.source.split()), str(pair.line), reason, pair.ko, pair.vi)
        self._dropped.write("\t".join(map(_as_text, cells)) + "\n")
        samples = self._samples[reason]
        if len(samples) < _SAMPLES:
            samples.append(pair)
        elif (place := self._random.randrange(self._totals[reason])) < _SAMPLES:
            samples[place] = pair

    @property
    def _reasons(self) -> list[Reason]:
        return [reason for reason in Reason if self._totals[reason]]

    def summary(self) -> str:
        counts = ", ".join(f"{self._totals[reason]:,} {reason}" for reason in self._reasons)
        return f"dropped {counts}" if counts else "no pairs were found"

    def print_counts(self) -> None:
        total = self._totals.total() or 1
        rows = [
            (reason or "kept", self._totals[reason], f"{self._totals[reason] / total:.1%}")
            for reason in [*self._reasons, None]
        ]
        print_table("Cleaning", ["", "pairs", "share"], rows)

    def render(self) -> str:
        pages = Environment(
            loader=PackageLoader("kovi.bitext", "."), autoescape=True, undefined=StrictUndefined
        )
        return pages.get_template("corpus_report.html").render(
            reasons=self._reasons,
            sources=self._sources,
            totals=self._totals,
            samples=self._samples,
            plots={
                "Korean words": _histogram(self._ko_words, 2),
                "Vietnamese syllables": _histogram(self._vi_words, 3),
                "Vietnamese characters per Korean one": _histogram(self._ratios, 1, 0.2),
            },
        )


def _as_text(cell: str) -> str:
    """A space keeps a spreadsheet from running the cell as a formula, and normalising undoes it."""
    return f" {cell}" if cell.startswith(tuple('=+-@"')) else cell


def _histogram(counts: Counter[int], width: int, unit: float = 1) -> list[tuple[str, int]]:
    """Each bin's lower edge and count. The last bin takes all that lies beyond it."""
    bins = [0] * _BINS
    for value, count in counts.items():
        bins[min(value // width, _BINS - 1)] += count
    return [(f"{index * width * unit:g}", count) for index, count in enumerate(bins)]


@contextmanager
def open_ledger(dropped: Path, report: Path) -> Iterator[Ledger]:
    """A ledger whose two files appear when the run has ended well."""
    with (
        atomic(dropped) as temporary,
        temporary.open("w", encoding="utf-8", errors="replace", newline="") as stream,
        progress_bar() as progress,
    ):
        progress.add_task("Cleaning", total=None)
        stream.write("source\tline\treason\tko\tvi\n")
        ledger = Ledger(stream)
        yield ledger
        write_text(report, ledger.render())
