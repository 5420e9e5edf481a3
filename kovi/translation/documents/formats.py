"""Which format reads a file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Protocol

from kovi.config.names import Lang
from kovi.errors import KoviError
from kovi.translation.documents.markdown import markdown_pieces
from kovi.translation.documents.subtitles import subtitle_pieces
from kovi.translation.documents.tables import DelimitedTable, Workbook
from kovi.translation.documents.text import TextDocument, plain_pieces

_PIECES = {
    ".txt": plain_pieces,
    ".md": markdown_pieces,
    ".markdown": markdown_pieces,
    ".srt": subtitle_pieces,
    ".vtt": subtitle_pieces,
}
_TABLES: dict[str, type[DelimitedTable | Workbook]] = {
    ".csv": DelimitedTable,
    ".tsv": DelimitedTable,
    ".xlsx": Workbook,
}
SUFFIXES = (*_PIECES, *_TABLES, ".docx")
BINARY = (".docx", ".xlsx")
_SAVE_AS = {
    **dict.fromkeys([".doc", ".hwp", ".hwpx", ".odt", ".pdf", ".rtf"], "docx"),
    **dict.fromkeys([".xls", ".xlsm", ".ods"], "xlsx"),
    **dict.fromkeys([".ass", ".ssa", ".smi"], "srt"),
    **dict.fromkeys([".htm", ".html", ".json", ".pptx", ".xml"], "text or Markdown"),
}


class Document(Protocol):
    def texts(self) -> Iterator[str]:
        """What there is to translate. It may be asked for several times."""

    def write(self, translations: Iterator[str], target: Lang, output: IO[bytes]) -> None:
        """Write the document with a translation for each of its texts."""


def open_document(path: Path, lang: Lang | None = None, column: str | None = None) -> Document:
    """An unknown kind is plain text. A table's column is `column`, or else the one in `lang`."""
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise KoviError(f"{path}: kovi translates no {suffix}; save it as {_SAVE_AS[suffix]}")
    if suffix in _TABLES:
        return _TABLES[suffix](path, lang, column)
    if suffix == ".docx":
        from kovi.translation.documents.word import WordDocument

        return WordDocument(path)
    return TextDocument(partial(_PIECES.get(suffix, plain_pieces), path))
