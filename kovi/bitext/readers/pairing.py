"""Finding the Vietnamese file that goes with a Korean one."""

import re
from collections.abc import Sequence
from itertools import islice

from kovi.bitext.readers.documents import DOCUMENTS, document_text
from kovi.bitext.readers.inputs import Input
from kovi.bitext.readers.subtitles import SUBTITLES
from kovi.bitext.tables import holds_pair
from kovi.config.names import Lang
from kovi.text.normalize import script_language

_KOREAN = "ko[-_]kr|kor_hang|korean|kor|ko|kr"
_VIETNAMESE = "vi[-_]vn|vie_latn|vietnamese|vie|vi|vn"
_MARK = re.compile(f"(?<![a-z])(?:(?P<ko>{_KOREAN})|{_VIETNAMESE})(?![a-z])", re.IGNORECASE)


def partners(files: Sequence[Input]) -> dict[Input, Input]:
    """Korean to Vietnamese, where names differ by language alone: a.ko.txt, ko/a.txt, a.ko."""
    slots: dict[tuple[str, str], dict[str, Input]] = {}
    for file in files:
        name = str(file).removesuffix(".gz")
        for mark in _MARK.finditer(name):
            rest = (name[: mark.start()], name[mark.end() :].lower())
            slots.setdefault(rest, {})["ko" if mark["ko"] else "vi"] = file
    return {slot["ko"]: slot["vi"] for slot in slots.values() if len(slot) == 2}


def sole_language(file: Input) -> Lang | None:
    """The language of a text that has one only. A table of pairs has both on most lines."""
    is_prose = file.suffix in DOCUMENTS
    lines = document_text(file).split("\n") if is_prose else file.lines()
    sample = list(islice(filter(str.strip, lines), 200))
    paired = sum(map(holds_pair, sample))
    is_table = not is_prose and file.suffix not in SUBTITLES and 3 * paired >= len(sample)
    return None if is_table else script_language(" ".join(sample))
