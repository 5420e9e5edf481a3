"""Formats that are text with something to translate here and there. The simplest is plain text."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from kovi.config.names import Lang
from kovi.errors import KoviError
from kovi.files import open_text
from kovi.translation.drafts import MAX_CHARACTERS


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


def lines_with_ends(path: Path | None) -> Iterator[tuple[str, str]]:
    with open_text(path) as text:
        for number, line in enumerate(iter(partial(text.readline, MAX_CHARACTERS + 2), ""), 1):
            content = line.rstrip("\r\n")
            if len(content) > MAX_CHARACTERS:
                place = f"{path or 'standard input'}, line {number}"
                raise KoviError(f"{place}: over {MAX_CHARACTERS:,} characters; break it up")
            yield content, line[len(content) :]


def plain_pieces(path: Path | None) -> Iterator[Piece]:
    for line, end in lines_with_ends(path):
        yield Slot(line)
        yield end
