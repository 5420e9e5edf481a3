"""Formats that are text with something to translate here and there. The simplest is plain text."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from kovi.config.names import Lang
from kovi.files import lines_with_ends


class Slot(NamedTuple):
    text: str
    layout: Callable[[str], str] = str
    """Turns the translation into what is written."""
    original: str | None = None
    """What is written if the text passes through, where that is not the text itself."""


Piece = str | Slot


class TextDocument(NamedTuple):
    pieces: Callable[[], Iterator[Piece]]

    def texts(self) -> Iterator[str]:
        return (piece.text for piece in self.pieces() if isinstance(piece, Slot))

    def write(self, translations: Iterator[str], target: Lang, output: IO[bytes]) -> None:
        for piece in self.pieces():
            if isinstance(piece, Slot):
                translation = next(translations)
                same = translation == piece.text and piece.original
                piece = same or piece.layout(translation)
            output.write(piece.encode(errors="replace"))


def plain_pieces(path: Path | None) -> Iterator[Piece]:
    for line, end in lines_with_ends(path):
        yield Slot(line)
        yield end
