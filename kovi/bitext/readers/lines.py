"""Files that match line by line."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from kovi.bitext.pair import Pair
from kovi.bitext.readers.analysed import is_analysed, with_plain_korean
from kovi.bitext.readers.inputs import Input
from kovi.errors import KoviError

_SAMPLE_LINES = 200


def read_parallel(ko: Input, vi: Input, analysis: Input | None = None) -> Iterator[Pair]:
    files = [ko, vi, *filter(None, [analysis])]
    name, needs_rebuilding = str(ko), is_analysed(islice(ko.lines(), _SAMPLE_LINES))
    rows = enumerate(zip_longest(*(file.lines() for file in files)), start=1)
    for number, lines in rows:
        if None in lines:
            _check_only_blanks_remain(files, number, chain([(number, lines)], rows))
            return
        korean, vietnamese = lines[0].strip(), lines[1].strip()
        if korean or vietnamese:
            pair = Pair(korean, vietnamese, name, number, lines[2].strip() if analysis else "")
            yield with_plain_korean(pair) if needs_rebuilding else pair


def _check_only_blanks_remain(
    files: list[Input], first: int, rest: Iterator[tuple[int, tuple[str | None, ...]]]
) -> None:
    lengths = [first - 1] * len(files)
    for number, lines in rest:
        for index, line in enumerate(lines):
            if line and line.strip():
                lengths[index] = number
    if len(set(lengths)) > 1:
        sizes = ", ".join(f"{file} has {n:,}" for file, n in zip(files, lengths, strict=True))
        hint = "; if they are documents, use `kovi align` or `align: true`" * (min(lengths) > 0)
        raise KoviError(f"the numbers of lines differ: {sizes}{hint}")
