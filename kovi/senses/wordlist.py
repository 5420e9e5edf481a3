"""The National Institute of Korean Language's 2003 list of words for learners, with ranks."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from kovi.bitext.tables import Delimited
from kovi.errors import KoviError
from kovi.files import read_lines

TAGS = {
    "명": "NNG",
    "고": "NNP",
    "의": "NNB",
    "대": "NP",
    "수": "NR",
    "동": "VV",
    "형": "VA",
    "보": "VX",
    "관": "MM",
    "부": "MAG",
    "감": "IC",
}
# Codes from 80 up mark words that the Standard dictionary lacks.
WORD = re.compile(r"([가-힣]+)(?:([0-7]\d)|\d\d)?")
RANK = re.compile(r"(?:\d+(?:[,.\s]\d{3})*)?")
HANJA = "[\u3400-\u9fff]"


class ListedWord(NamedTuple):
    form: str
    tag: str
    code: str
    origin: str
    rank: int | None


def read_word_list(path: Path) -> list[ListedWord]:
    """Read the list's columns 순위, 단어, 품사 and 풀이, saved as TSV or CSV."""
    lines = (unicodedata.normalize("NFC", line) for line in read_lines(path))
    words = []
    for _, row in Delimited(lines, path.suffix):
        rank, spelling, pos, hint = [cell.strip() for cell in [*row, "", "", "", ""][:4]]
        if (word := WORD.fullmatch(spelling)) and (tag := TAGS.get(pos)):
            if not RANK.fullmatch(rank):
                raise KoviError(f"{path}: the rank of {spelling} is {rank!r}, not a whole number")
            form = word[1].removesuffix("다") if tag.startswith("V") else word[1]
            origin = "".join(re.findall(f"^{HANJA}+", hint))
            number = int(re.sub(r"\D", "", rank)) if rank else None
            words.append(ListedWord(form, tag, word[2] or "", origin, number))
    if not words:
        raise KoviError(f"{path} has no row of the form rank, word, part of speech, hint")
    return words
