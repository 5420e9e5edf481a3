"""From sources to a clean corpus: train, dev and test sets in Parquet, and what was dropped."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from kovi.bitext.cleaning import clean
from kovi.bitext.corpus_report import Ledger, open_ledger
from kovi.bitext.dedupe import HeldOut
from kovi.bitext.filters import Reason
from kovi.bitext.pair import Pair
from kovi.bitext.repair import normalized
from kovi.bitext.sources import read_source
from kovi.bitext.split import draw_sample, draw_sets
from kovi.config.cleaning import Cleaning
from kovi.config.sources import Source
from kovi.errors import KoviError
from kovi.files import atomic
from kovi.text.parallel import chunks, map_chunks

_SCHEMA = pa.schema(
    [(name, pa.int64() if name == "line" else pa.string()) for name in Pair._fields]
)
_USE = pa.schema({"weight": pa.float32(), "direction": pa.string()})
_ROW_GROUP = 10_000


def build_corpus(
    train: Sequence[Source],
    dev: Source | None,
    tests: Mapping[str, Source],
    settings: Cleaning,
    seed: int,
    folder: Path,
) -> None:
    """Write train.parquet, dev.parquet, one file for each test, dropped.tsv and report.html.

    Given dev and test sets are only normalised. A missing `dev` or `test` is drawn from the
    cleaned pairs.
    """
    given = {"dev": dev, **tests}
    sets = {name: _read_given(source) for name, source in given.items() if source}
    missing = {} if dev else {"dev": settings.dev_size}
    missing |= {} if "test" in tests else {"test": settings.test_size}
    origins: dict[str, Source] = {}
    with (
        open_ledger(folder / "dropped.tsv", folder / "report.html") as ledger,
        TemporaryDirectory(dir=folder) as scratch,
    ):
        pairs = ledger.sift(clean(_read_all(train, origins), settings))
        if missing:
            # The draw needs all the pairs before any can be checked against it.
            cleaned = Path(scratch, "cleaned.parquet")
            count = _write(cleaned, pairs)
            sets |= draw_sets(_read(cleaned), count, missing, [*chain(*sets.values())], seed)
            pairs = _read(cleaned)
        pairs = _without_held_out(pairs, HeldOut(chain(*sets.values())), ledger)
        if settings.train_size:
            usable = Path(scratch, "usable.parquet")
            _write(usable, pairs)
            drawn = draw_sample(_read(usable), settings.train_size, seed)
            pairs = ledger.sift((p, None if drawn(p) else Reason.SURPLUS) for p in _read(usable))
        if not _write(folder / "train.parquet", ledger.keep(pairs), origins):
            raise KoviError(f"no pair is left to train on: {ledger.summary()}")
    for name, held in sets.items():
        _write(folder / f"{name}.parquet", held)
    ledger.print_counts()


def _read_given(source: Source) -> list[Pair]:
    pairs = [normalized(pair) for pair in read_source(source)]
    if not pairs:
        raise KoviError(f"{source.label} has no pairs")
    return pairs


def _read_all(sources: Sequence[Source], origins: dict[str, Source]) -> Iterator[Pair]:
    """Read the sources, noting in `origins` the source of each name that their pairs carry."""
    for source in sources:
        for pair in read_source(source):
            origins.setdefault(pair.source, source)
            yield pair


def _without_held_out(pairs: Iterable[Pair], held_out: HeldOut, ledger: Ledger) -> Iterator[Pair]:
    # The index travels with each chunk, so the chunks are large.
    checked = map_chunks(partial(_check_held_out, held_out=held_out), pairs, _ROW_GROUP)
    return ledger.sift(chain.from_iterable(checked))


def _check_held_out(pairs: list[Pair], held_out: HeldOut) -> list[tuple[Pair, Reason | None]]:
    return [(pair, Reason.HELD_OUT if pair in held_out else None) for pair in pairs]


def _write(path: Path, pairs: Iterable[Pair], origins: Mapping[str, Source] | None = None) -> int:
    """Write pairs, with how training uses them if `origins` is given, and return how many."""
    schema = _SCHEMA if origins is None else pa.unify_schemas([_SCHEMA, _USE])
    count = 0
    with atomic(path) as temporary, pq.ParquetWriter(temporary, schema) as writer:
        for group in chunks(pairs, _ROW_GROUP):
            columns = list(zip(*group, strict=True))
            if origins is not None:
                sources = [origins[pair.source] for pair in group]
                columns += zip(*((s.weight, s.direction) for s in sources), strict=True)
            writer.write_table(pa.table(columns, schema=schema))
            count += len(group)
    return count


def _read(path: Path) -> Iterator[Pair]:
    with pq.ParquetFile(path) as stored:
        for group in range(stored.num_row_groups):
            yield from map(Pair, *stored.read_row_group(group).to_pydict().values())
