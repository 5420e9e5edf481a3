"""Reading the pairs of any source."""

from collections.abc import Iterator
from pathlib import Path

from kovi.bitext.pair import Pair
from kovi.config.sources import Source
from kovi.files import read_lines


def input_files(source: Source) -> list[Path]:
    """The local files whose content decides what `read_source` yields."""
    if source.path and source.path.is_dir():
        return sorted(source.path.glob("*.tsv"))
    return [path for path in (source.path, source.ko, source.vi) if path]


def read_source(source: Source) -> Iterator[Pair]:
    for path in input_files(source):
        for number, line in enumerate(read_lines(path), start=1):
            ko, _, vi = line.partition("\t")
            yield Pair(ko, vi, source.label, number)
