"""CSV, TSV and xlsx. They keep their cells and gain a column."""

import csv
import re
import warnings
import zipfile
from codecs import BOM_UTF8, getwriter
from collections import Counter
from collections.abc import Iterator
from copy import copy
from itertools import islice
from pathlib import Path
from typing import IO, Any

from kovi.bitext.readers.inputs import Input
from kovi.bitext.tables import Delimited, Row, sheets
from kovi.config.names import LANGUAGE_NAMES, Lang
from kovi.console import notice
from kovi.errors import KoviError
from kovi.translation.documents.columns import choose_column

_FORMULA = re.compile(r"(?![-+][\d.,]+$)\s*[-+=@]")
# What holds the addresses of cells, which openpyxl does not update when a column is inserted.
_ADDRESSES = re.compile(
    rb"<(?:\w+:)?(?:f|mergeCell|conditionalFormatting|dataValidation|autoFilter|tablePart"
    rb"|drawing|hyperlink|definedName|pivotCache)[ >]"
)
_MAX_MOVED_CELLS = 5_000_000
_MAX_CELL = 32_767


def inert(cell: str) -> str:
    """A cell that no spreadsheet will run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _no_column(path: Path, lang: Lang | None, wanted: str | None) -> KoviError:
    if wanted is not None:
        return KoviError(f"{path} has no column {wanted!r}")
    language = LANGUAGE_NAMES[lang] if lang else "Korean or Vietnamese"
    return KoviError(f"{path} has no column in {language}")


class DelimitedTable:
    def __init__(self, path: Path, lang: Lang | None, wanted: str | None) -> None:
        self._file = Input(path)
        column = choose_column(self._table(), lang, wanted, path)
        if not column:
            raise _no_column(path, lang, wanted)
        self._column = column

    def _table(self) -> Delimited:
        return Delimited(self._file.lines(), self._file.suffix)

    def texts(self) -> Iterator[str]:
        return self._column.texts(self._whole_rows())

    def _whole_rows(self) -> Iterator[Row]:
        """Refuse a row in which a bare comma has cut a sentence in two."""
        widths = [len(cells) for _, cells in islice(self._table(), 1000) if any(cells)]
        width = max(widths[0], Counter(widths).most_common(1)[0][0])
        table = self._table()
        for line, cells in table:
            if table.delimiter != "\t" and any(cells[width:]):
                raise KoviError(
                    f"{self._file}, line {line}: {len(cells)} cells where other rows have {width}; "
                    f"put quotes around text that holds '{table.delimiter}'"
                )
            yield line, cells

    def write(self, translations: Iterator[str], target: Lang, output: IO[bytes]) -> None:
        table, place = self._table(), self._column.position + 1
        is_csv = table.delimiter != "\t"
        output.write(BOM_UTF8 * is_csv)  # Without it Excel reads UTF-8 as a legacy code page.
        text = getwriter("utf-8")(output, "replace")
        writer = csv.writer(
            text, delimiter=table.delimiter, lineterminator="\r\n" if is_csv else "\n"
        )
        for (_, cells), new in self._column.beside(table, translations, target):
            if len(cells) >= place and cells != [""]:
                cells.insert(place, inert(new))
            if table.quoted and cells != [""]:
                writer.writerow(cells)
            else:
                text.write(table.delimiter.join(cells) + writer.dialect.lineterminator)


class Workbook:
    """Every visible sheet that has such a column gains one."""

    def __init__(self, path: Path, lang: Lang | None, wanted: str | None) -> None:
        self._path, self._file = path, Input(path).office_file()
        self._columns = {
            title: column
            for title, rows in sheets(self._file, path)
            if (column := choose_column(rows, lang, wanted, f"{path}[{title}]"))
        }
        if not self._columns:
            raise _no_column(path, lang, wanted)

    def _sheets(self) -> Iterator[tuple[str, Iterator[Row]]]:
        return (sheet for sheet in sheets(self._file, self._path) if sheet[0] in self._columns)

    def texts(self) -> Iterator[str]:
        return (text for title, rows in self._sheets() for text in self._columns[title].texts(rows))

    def write(self, translations: Iterator[str], target: Lang, output: IO[bytes]) -> None:
        import openpyxl

        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(self._file, rich_text=True)
        with zipfile.ZipFile(self._file) as archive:
            parts = (name for name in archive.namelist() if name.startswith("xl/work"))
            may_insert = not any(_ADDRESSES.search(archive.read(name)) for name in parts)
        for title, rows in self._sheets():
            sheet, column = book[title], self._columns[title]
            place = _make_room(sheet, column.position + 1, may_insert)
            for (line, _), new in column.beside(rows, translations, target):
                if len(new) > _MAX_CELL:
                    raise KoviError(f"{self._path}[{title}], row {line}: too long for a cell")
                if new:
                    cell, source = (
                        sheet.cell(line, place, new),
                        sheet.cell(line, column.position + 1),
                    )
                    cell.data_type = "s"
                    for style in ("font", "fill", "border", "alignment"):
                        setattr(cell, style, copy(getattr(source, style)))
        book.save(output)


def _make_room(sheet: Any, column: int, may_insert: bool) -> int:
    """The number of an empty column: the next one, if the others can be moved safely."""
    from openpyxl.utils import get_column_letter

    last = sheet.max_column
    widths = {
        number: dimension.width
        for dimension in sheet.column_dimensions.values()
        for number in range(dimension.min, min(dimension.max, last) + 1)
    }
    hides = any(dimension.hidden for dimension in sheet.column_dimensions.values())
    if column < last and may_insert and not hides and sheet.max_row * last < _MAX_MOVED_CELLS:
        sheet.insert_cols(column + 1)
        sheet.column_dimensions.clear()
        for number, width in widths.items():
            sheet.column_dimensions[get_column_letter(number + (number > column))].width = width
        last = column
    letter = get_column_letter(last + 1)
    if column in widths and (last == column or last not in widths):
        sheet.column_dimensions[letter].width = widths[column]
    if column < last:
        notice(f"{sheet.title}: the translation is in column {letter}, so that no cell has to move")
    return last + 1
