"""The column of a table that is translated, and what goes beside it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from kovi.bitext.tables import Row
from kovi.config.names import LANGS, Lang
from kovi.errors import KoviError
from kovi.text.normalize import normalize, script_language

_SAMPLE_ROWS = 1000
_TOP_ROWS = 20


class Column(NamedTuple):
    position: int
    header_line: int = 0
    """The row of the heading by which it was chosen. That and the rows above are not translated."""

    def cell(self, row: Row) -> str:
        return row[1][self.position] if self.position < len(row[1]) else ""

    def texts(self, rows: Iterable[Row]) -> Iterator[str]:
        return (self.cell(row) for row in rows if row[0] > self.header_line and self.cell(row))

    def beside(
        self, rows: Iterable[Row], translations: Iterator[str], target: Lang
    ) -> Iterator[tuple[Row, str]]:
        """Each row with its new cell."""
        is_first = not self.header_line
        for row in rows:
            cell = self.cell(row)
            new = next(translations) if row[0] > self.header_line and cell else ""
            # A heading such as `text` passes through, and two columns should not share a name.
            if row[0] == self.header_line or (is_first and new == cell and cell.isidentifier()):
                new = f"{cell.strip()} ({target})"
            is_first &= not cell
            yield row, new


def choose_column(
    rows: Iterable[Row], lang: Lang | None, wanted: str | None, name: object
) -> Column | None:
    """The column with the heading, number or letter `wanted`, or else the only one in `lang`."""
    sample = list(islice((row for row in rows if "".join(row[1]).strip()), _SAMPLE_ROWS))
    columns = list(zip_longest(*(cells for _, cells in sample), fillvalue=""))
    if wanted is not None:
        return _named(sample, wanted, len(columns))
    # Distinct cells, so that a column of categories is no rival.
    languages = [lang] if lang else LANGS
    counts = [sum(evident_language(cell) in languages for cell in set(cells)) for cells in columns]
    rivals = [index for index, count in enumerate(counts) if 2 * count > max(counts)]
    if len(rivals) > 1:
        listed = " and ".join(f"{i + 1} ({next(filter(None, columns[i]))[:20]!r})" for i in rivals)
        raise KoviError(f"{name}: columns {listed} each hold text; choose one with --column")
    return Column(rivals[0]) if rivals else None


def _named(sample: list[Row], wanted: str, width: int) -> Column | None:
    if wanted.isdecimal():
        return Column(int(wanted) - 1) if 0 < int(wanted) <= width else None
    for line, cells in sample[:_TOP_ROWS]:
        for index, cell in enumerate(cells):
            if normalize(cell, "vi").casefold() == normalize(wanted, "vi").casefold():
                return Column(index, line)
    if re.fullmatch("[A-Za-z]", wanted):
        return _named([], str(ord(wanted.upper()) - ord("A") + 1), width)
    return None


def evident_language(text: str) -> Lang | None:
    """Text with no accent is more often a key or English than Vietnamese."""
    return None if text.isascii() else script_language(text)
