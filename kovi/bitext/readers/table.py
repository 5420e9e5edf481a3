"""TSV, CSV and xlsx."""

from collections.abc import Iterator

from kovi.bitext.pair import Pair
from kovi.bitext.readers.columns import table_pairs
from kovi.bitext.readers.inputs import Input, those_with_pairs
from kovi.bitext.tables import Delimited, sheets
from kovi.config.sources import Fields


def read_delimited(file: Input, fields: Fields) -> Iterator[Pair]:
    table = Delimited(file.lines(), file.suffix)
    yield from table_pairs(str(file), iter(table), fields, loose=table.delimiter.strip())


def read_workbook(file: Input, fields: Fields) -> Iterator[Pair]:
    named = sheets(file.office_file(), file)
    parts = (table_pairs(f"{file}[{title}]", rows, fields) for title, rows in named)
    yield from those_with_pairs(parts, file)
