"""The rows of delimited text and of workbooks, whatever the columns mean.

`csv.reader` will not do: one stray quote makes it swallow the following lines, and most corpora
in TSV have no quoting at all, while the TSV that a spreadsheet saves does.
"""

import re
import warnings
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import mode
from typing import IO
from zipfile import BadZipFile

from kovi.errors import KoviError
from kovi.text.normalize import script_language

Row = tuple[int, list[str]]
"""The line on which a row starts, from 1, and its cells."""

_DELIMITERS = "\t;|,"  # Rarest in prose first, since the earlier one wins a tie.
_LOOKAHEAD = 1000
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_QUOTED_CELL = re.compile(rf"(?<![^\n {_DELIMITERS}]){_QUOTED}(?![^\n{_DELIMITERS}])")
_DECLARATION = re.compile(rf'"?sep=([{_DELIMITERS}])"? *')
_WORKBOOK_FAULTS = (BadZipFile, zlib.error, LookupError, ValueError, SyntaxError, OSError)


class Delimited:
    """Rows of CSV, TSV and the like, to be iterated once. Empty rows and title rows are kept.

    `lines` have no line ends. The file's `suffix` settles the delimiter only where they do not.
    """

    def __init__(self, lines: Iterable[str], suffix: str = "") -> None:
        self._lines = enumerate(lines, start=1)
        self._ahead = deque(islice(self._lines, _LOOKAHEAD))
        self._head = [line for _, line in self._ahead]
        declared = _DECLARATION.fullmatch(self._head[0]) if self._head else None
        if declared:
            self._ahead.popleft()
        candidates = declared[1] if declared else _DELIMITERS
        self.delimiter = _delimiter(self._head, candidates, suffix.lower())
        self.quoted: bool | None = None if self.delimiter == "\t" else True
        """Whether quotes enclose cells. In TSV it is unknown until a row has one."""
        mark = re.escape(self.delimiter)
        self._cell = re.compile(rf"{mark}(?: *({_QUOTED}) *(?={mark}|\Z)|([^{mark}]*))")
        widths = (len(self._parse(line)) for line in self._head if line.count('"') % 2 == 0)
        self._width = mode([width for width in widths if width > 1] or [0])

    def __iter__(self) -> Iterator[Row]:
        ahead = self._ahead
        while ahead:
            if len(ahead) <= _LOOKAHEAD:
                ahead.extend(islice(self._lines, _LOOKAHEAD))
            number, line = ahead.popleft()
            if '"' in line and self.quoted is None:
                self.quoted = self._uses_quotes([line, *(line for _, line in ahead)])
            if self.quoted and '"' in line:
                yield number, self._quoted_row(line)
            else:
                yield number, line.split(self.delimiter)

    def _parse(self, text: str) -> list[tuple[str, str]]:
        """Each cell as (quoted, "") or ("", bare). A quote that closes no cell is mere text."""
        return self._cell.findall(self.delimiter + text)

    def _cells(self, text: str) -> list[str]:
        return [bare or quoted[1:-1].replace('""', '"') for quoted, bare in self._parse(text)]

    def _uses_quotes(self, lines: list[str]) -> bool:
        """Whether a program put the quotes in this TSV, or they belong to the sentences."""
        text = "\n".join([*(line for line in self._head if '"' not in line), *lines])
        cell = re.compile(rf"(?<![^\t\n]){_QUOTED}(?![^\t\n])")
        quoted, rest = cell.findall(text), cell.sub("", text)
        if not any(map(str.isalpha, rest)):
            return True
        # Excel also quotes every cell that has a comma.
        reasons = '"\n' if "," in rest else '",\n'
        needed = sum(
            any(mark in found[1:-1] for mark in reasons)
            or ("\t" in found and not is_pair(found.split("\t")))
            for found in quoted
        )
        swallows_rows = any("\n" in found and "\t" in found for found in quoted)
        return needed > 10 * rest.count('"') and not swallows_rows

    def _quoted_row(self, line: str) -> list[str]:
        if line.count('"') % 2 and (lines := self._continuation(line)):
            for _ in lines:
                self._ahead.popleft()
            return self._cells("\n".join([line, *lines]))
        cells, plain = self._cells(line), line.split(self.delimiter)
        # Two stray quotes may look like one cell that holds both sides.
        return plain if len(cells) < self._width == len(plain) and is_pair(plain) else cells

    def _continuation(self, line: str) -> list[str]:
        """The further lines of a row whose cell has line breaks; none if its quote is a stray."""
        end = next((i for i, (_, text) in enumerate(self._ahead, 1) if text.count('"') % 2), 0)
        lines = [text for _, text in islice(self._ahead, end)]
        if not lines or any("\n" in bare for _, bare in self._parse("\n".join([line, *lines]))):
            return []
        ends = (self._cells(line), self._cells(lines[-1]))
        return [] if all(len(cells) >= self._width and is_pair(cells) for cells in ends) else lines


def is_pair(cells: list[str]) -> bool:
    """Whether a row has a cell in each language."""
    return {"ko", "vi"} <= set(map(script_language, cells))


def holds_pair(text: str) -> bool:
    """Whether some delimiter would cut `text` into a cell in each language."""
    return is_pair(re.split(f"[{_DELIMITERS}]", text))


def _delimiter(head: list[str], candidates: str, suffix: str) -> str:
    """The delimiter that cuts most lines into the same number of cells."""
    text = _QUOTED_CELL.sub(lambda cell: cell[0] if holds_pair(cell[0]) else "x", "\n".join(head))
    lines = [line for line in text.split("\n") if line.strip()]
    tabbed = sum("\t" in line for line in lines)
    if "\t" in candidates and tabbed and (suffix == ".tsv" or 2 * tabbed >= len(lines)):
        candidates = "\t"

    def fit(mark: str) -> tuple[int, bool]:
        widths = Counter(line.count(mark) for line in lines if mark in line)
        # In prose a space follows.
        return max(widths.values(), default=0), not any(f"{mark} " in line for line in lines)

    best = max(candidates, key=fit)
    if len(candidates) == 1 or 2 * fit(best)[0] >= len(lines):
        return best
    return "," if suffix == ".csv" else "\t"


def sheets(stream: IO[bytes], name: object) -> Iterator[tuple[str, Iterator[Row]]]:
    """The title and rows of each visible sheet of an xlsx file. A formula gives its value."""
    import openpyxl  # Slow to import, and most corpora are text.

    damaged = KoviError(f"{name} is not an xlsx workbook, or is damaged")

    def rows(values: Iterable[tuple[object, ...]]) -> Iterator[Row]:
        try:
            yield from enumerate(([cell_text(value) for value in row] for row in values), start=1)
        except _WORKBOOK_FAULTS:
            raise damaged from None

    try:
        # openpyxl warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    except _WORKBOOK_FAULTS:
        raise damaged from None
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
            yield sheet.title, rows(sheet.iter_rows(values_only=True))


def cell_text(value: object) -> str:
    """A workbook's cell as text. Excel stores a CR inside a cell as _x000D_."""
    return "" if value is None else str(value).replace("_x000D_", "")
