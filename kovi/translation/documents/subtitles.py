"""SubRip and WebVTT. Only the lines of cues change, so all timing stays as it was written."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kovi.errors import KoviError
from kovi.files import lines_with_ends
from kovi.translation.documents.text import Piece, Slot

_TIMING = re.compile(r"\s*\d[\d:.,]{3,20}\s*-{1,2}>\s*\d")
_TAGS = r"(?:<[^<>]{1,200}>|\{[^{}]{1,200}\}|\s)*+"
_FINISHED = re.compile(rf"[.!?…♪\"”)\]]{_TAGS}$")
# Another speaker, a sound, or the number of a cue that no blank line comes before.
_STARTS_ANEW = re.compile(rf"\s*<v[ .]|{_TAGS}[-–—♪(\[]|\s*\d+\s*$")
_SPACE_OR_TAG = re.compile(r"<[^<>]{1,200}>|\{[^{}]{1,200}\}|(?<=\S) (?=\S)")
_MAX_LINES = 4


def subtitle_pieces(path: Path) -> Iterator[Piece]:
    lines: list[tuple[str, str]] = []
    in_cue = has_cues = False
    for line, end in lines_with_ends(path):
        is_timing = bool(_TIMING.match(line))
        is_text = in_cue and not is_timing and bool(line.strip())
        if lines and not (is_text and _continues(lines, line)):
            yield from _utterance(lines)
            lines = []
        if is_text:
            lines.append((line, end))
        else:
            yield line + end
        # In WebVTT a name or a note may follow a blank line. In SubRip the cue goes on.
        in_cue = is_timing or is_text or (in_cue and path.suffix.lower() == ".srt")
        has_cues |= is_timing
    if lines:
        yield from _utterance(lines)
    if not has_cues:
        raise KoviError(f"{path} holds no subtitles: no line has a start and an end time")


def _continues(lines: list[tuple[str, str]], line: str) -> bool:
    if len(lines) == _MAX_LINES or lines[-1][0].strip().isdecimal():
        return False
    return not _FINISHED.search(lines[-1][0][-200:]) and not _STARTS_ANEW.match(line)


def _utterance(lines: list[tuple[str, str]]) -> Iterator[Piece]:
    """Lines of one sentence are translated together, and come back as so many lines."""
    texts, ends = zip(*lines, strict=True)
    if not texts[1:] and texts[0].strip().isdecimal():
        yield texts[0]
    else:
        joined = " ".join(text.rstrip() for text in texts)
        yield Slot(joined, partial(_wrap, len(lines), ends[0]), ends[0].join(texts))
    yield ends[-1]


def _wrap(count: int, end: str, text: str) -> str:
    spaces = [found.start() for found in _SPACE_OR_TAG.finditer(text) if found[0] == " "]
    characters = list(text)
    for line in range(1, count if spaces else 0):
        characters[min(spaces, key=lambda space: abs(space * count - line * len(text)))] = end
    return "".join(characters)
