"""A phrase table on disk: one Parquet file. `docs/phrases.md` describes its columns."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kovi.config.names import Variant
from kovi.errors import KoviError
from kovi.files import check_format, writing

_FORMAT = 1


def write_table(table: pa.Table, variant: Variant, path: Path) -> None:
    labelled = table.replace_schema_metadata({"kovi_format": str(_FORMAT), "variant": variant})
    with writing(path) as stream:
        pq.write_table(labelled, stream, compression="zstd")


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with path.open("rb") as stream:
        try:
            file = pq.ParquetFile(stream)
            found = int((file.schema_arrow.metadata or {})[b"kovi_format"])
            check_format(path, "phrase table", found, _FORMAT)
            return file.read(columns)
        except (pa.ArrowException, OSError, KeyError, ValueError):
            raise KoviError(
                f"{path} is not a phrase table, or is damaged; `kovi phrases build` makes one"
            ) from None


def variant_of(table: pa.Table) -> Variant:
    return Variant(table.schema.metadata[b"variant"].decode())
