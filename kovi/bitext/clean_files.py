"""Cleaning sources into one TSV."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from kovi.bitext.cleaning import clean
from kovi.bitext.corpus_report import open_ledger
from kovi.bitext.pair import Pair
from kovi.bitext.sources import input_files, read_source
from kovi.config.cleaning import Cleaning
from kovi.config.sources import Fields, Source
from kovi.console import notice
from kovi.errors import KoviError
from kovi.files import check_outputs, writing


def clean_to_tsv(
    sources: Sequence[Source], fields: Fields, settings: Cleaning, output: Path
) -> None:
    """Write the kept pairs to `output`, and the dropped ones and a report beside it.

    No sources means standard input, which has `fields`.
    """
    if output.exists() and not output.is_file():
        raise KoviError(f"{output} is not a file; name a file to write")
    dropped, report = output.with_suffix(".dropped.tsv"), output.with_suffix(".report.html")
    check_outputs([output, dropped, report], chain.from_iterable(map(input_files, sources)))
    pairs = chain.from_iterable(map(read_source, sources)) if sources else _read_stdin(fields)
    with open_ledger(dropped, report) as ledger, writing(output) as stream:
        for pair in ledger.keep(ledger.sift(clean(pairs, settings))):
            stream.write(f"{pair.ko}\t{pair.vi}\n".encode())
    ledger.print_counts()
    notice(f"Wrote {output}; see {dropped} and {report} for what was dropped")


def _read_stdin(fields: Fields) -> Iterator[Pair]:
    # The readers look through a file more than once, so they are given a copy.
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "standard input")
        with path.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        try:
            for pair in read_source(Source(path=path, fields=fields)):
                yield pair._replace(source=path.name)
        except KoviError as error:
            raise KoviError(str(error).replace(str(path), path.name)) from None
