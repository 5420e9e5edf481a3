"""The National Institute of Korean Language's 2003 list of words for learners, with ranks."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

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
# Rank, word and code, part of speech, then a hint that may start with hanja. Codes from 80 up
# mark words that the Standard dictionary lacks.
ROW = re.compile(
    r'"?(\d*)"?[\t,;]\s*"?([가-힣]+)(?:([0-7]\d)|\d\d)?"?[\t,;]\s*"?(\w)"?[\t,;]\s*"?([㐀-鿿]*)'
)


class ListedWord(NamedTuple):
    form: str
    tag: str
    code: str
    origin: str
    rank: int | None


def read_word_list(path: Path) -> list[ListedWord]:
    """Read the list's columns 순위, 단어, 품사 and 풀이, saved as TSV or CSV."""
    words = []
    for line in read_lines(path):
        if (row := ROW.match(unicodedata.normalize("NFC", line.strip(" ")))) and row[4] in TAGS:
            rank, word, code, pos, origin = row.groups("")
            form = word.removesuffix("다") if TAGS[pos].startswith("V") else word
            words.append(ListedWord(form, TAGS[pos], code, origin, int(rank) if rank else None))
    if not words:
        raise KoviError(f"{path} has no row of the form rank, word, part of speech, hint.")
    return words
