"""Two subtitle files of one video, matched by time."""

import html
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pysubs2
from pysubs2.formats import get_format_identifier

from kovi.bitext.pair import Pair
from kovi.bitext.readers.inputs import Input, NoPairsError
from kovi.errors import KoviError

SUBTITLES = (".srt", ".vtt", ".ass", ".ssa", ".smi", ".sami")
MAX_CUES = 4
"""The most cues of one language that make one side of a pair."""
_MIN_OVERLAP = 0.3
_MAX_OFFSET_MS = 120_000
_TICK_MS = 100
# A film at 23.976 frames a second is broadcast at 25.
_SPEEDS = (1.0, 25 / 23.976, 23.976 / 25)


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    number: int


def read_subtitles(ko: Input, vi: Input) -> Iterator[Pair]:
    """Pairs numbered by their first Korean cue. A cue without a partner has an empty side."""
    korean = _cues(ko)
    for ko_cues, vi_cues in _overlapping(korean, _synchronised(_cues(vi), korean)):
        if max(len(ko_cues), len(vi_cues)) <= MAX_CUES:
            groups = [(ko_cues, vi_cues)]
        else:  # The two files never pause together, so no cut can be trusted.
            groups = [(ko_cues, []), ([], vi_cues)]
        for sides in groups:
            ko_text, vi_text = (" ".join(cue.text for cue in side) for side in sides)
            yield Pair(ko_text, vi_text, str(ko), (sides[0] or sides[1])[0].number)


def _cues(file: Input) -> list[Cue]:
    text = file.text().replace("\r\n", "\n").replace("\r", "\n")
    try:
        events = pysubs2.SSAFile.from_string(text, get_format_identifier(file.suffix))
    except (pysubs2.Pysubs2Error, ValueError, KeyError, IndexError) as error:
        raise KoviError(f"{file} is not a subtitle file that kovi can read: {error}") from None
    cues = sorted(
        Cue(event.start, event.end, words, number)
        for number, event in enumerate(events, start=1)
        if event.is_text and (words := " ".join(html.unescape(event.plaintext).split()))
    )
    if not cues:
        raise NoPairsError(f"{file} holds no subtitles")
    return cues


def _synchronised(cues: list[Cue], reference: list[Cue]) -> list[Cue]:
    """Undo the delay and the frame rate by which two releases of a video may differ."""
    starts, targets = (np.array([cue.start for cue in side]) for side in (cues, reference))
    votes = np.array([_offset_votes(starts * speed, targets) for speed in _SPEEDS])
    speed, tick = np.unravel_index(votes.argmax(), votes.shape)
    # Among so many candidates a few starts always agree by chance.
    if votes.max() < max(5, 2 * votes[0, _MAX_OFFSET_MS // _TICK_MS], 3 * votes.mean()):
        return cues
    scale, offset = _SPEEDS[speed], int(tick) * _TICK_MS - _MAX_OFFSET_MS
    return [
        cue._replace(start=cue.start * scale + offset, end=cue.end * scale + offset) for cue in cues
    ]


def _offset_votes(starts: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each delay, the number of starts that it brings within two ticks of a target."""
    votes = np.zeros(2 * _MAX_OFFSET_MS // _TICK_MS + 1)
    for start in starts:
        first, last = np.searchsorted(targets, [start - _MAX_OFFSET_MS, start + _MAX_OFFSET_MS])
        votes[((targets[first:last] - start + _MAX_OFFSET_MS) / _TICK_MS).round().astype(int)] += 1
    return np.convolve(votes, [0.5, 0.9, 1, 0.9, 0.5], "same")


def _overlapping(ko: list[Cue], vi: list[Cue]) -> Iterator[tuple[list[Cue], list[Cue]]]:
    """Runs of cues, each of which is shown together with one of the other language in its run."""
    i = j = 0
    while i < len(ko) and j < len(vi):
        first_ko, first_vi = i, j
        if _together(ko[i], vi[j]):
            i, j = i + 1, j + 1
            while True:
                if i < len(ko) and _together(ko[i], vi[j - 1]):
                    i += 1
                elif j < len(vi) and _together(ko[i - 1], vi[j]):
                    j += 1
                else:
                    break
        elif ko[i].end < vi[j].end:
            i += 1
        else:
            j += 1
        yield ko[first_ko:i], vi[first_vi:j]
    yield from (([cue], []) for cue in ko[i:])
    yield from (([], [cue]) for cue in vi[j:])


def _together(one: Cue, other: Cue) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared > _MIN_OVERLAP * min(one.end - one.start, other.end - other.start)
