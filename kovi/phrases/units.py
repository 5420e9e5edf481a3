"""What the lexicon sees in a sentence, found without an analyser so that it takes microseconds.

A Korean word gives its dictionary stems and its syllables; Vietnamese gives its syllables and
their pairs. Syllables carry the Sino-Korean vocabulary that no dictionary lists (학 = học).
Numbers, Latin words and the sound of foreign names are spelt alike in both languages.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import pairwise
from zlib import crc32

from kovi.text.spelling import is_syllable

KOREAN_WORD = re.compile(r"[가-힣]+|\d+(?:[.,]\d+)*|[A-Za-z]{2,}")
VIETNAMESE_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[^\w\s]")

SYLLABLE, COPY, SOUND = "·", "=", "~"
"""The first character of a unit that is a Hangul syllable, is copied, or is a name's sound."""
COPY_BUCKETS = 4096
SOUNDS = "KTPSLMN"
SOUND_LENGTHS = (3, 4)

_LONGEST_STEM = 7
# The first syllables of particles, endings and the suffixes that make verbs.
_OPENS_ENDING = (
    "이가은는을를의에와과도만로으부까보처들께마밖뿐인일임입였예라나"
    "다고게기지아어았었여서면며니려러야요세시셨습겠던더든자죠네느음거"
    "하한할함합해했히되된될됨됩돼됐적스받"
)
_HANGUL_SOUNDS = {
    jamo: sound
    for sound, letters in zip(
        SOUNDS, ["ᄀᄁᄏᆨ", "ᄃᄄᄐᆺ", "ᄇᄈᄑᆸ", "ᄉᄊᄌᄍᄎ", "ᄅᆯ", "ᄆᆷ", "ᄂᆫᆼ"], strict=True
    )
    for jamo in letters
}
# In this order. Korean writes no r that closes a syllable: Stanford is 스탠포드.
_LATIN_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        ("x", "KS"),
        ("ch|t?[sz]|j|c(?=[eiy])|g(?=e)|ti(?=on)", "S"),
        ("ng(?![aeiou])|n", "N"),
        ("[cgkq]", "K"),
        ("[dt]", "T"),
        ("[bfpv]", "P"),
        ("l|r(?=[aeiouy])", "L"),
        ("m", "M"),
        ("[^A-Z]", ""),
    ]
]
_REPEATS = re.compile(r"(.)\1+")


def korean_units(word: str, stems: Mapping[str, str]) -> list[str]:
    """The units of one match of `KOREAN_WORD`. `stems` maps each spelling to its stem."""
    if not "가" <= word[0] <= "힣":
        return [_copied(word)]
    units = [SYLLABLE + syllable for syllable in word]
    for start, end in _stem_spans(word, stems):
        # One syllable says little by itself: it opens many a name, and closes most words.
        if end - start > 1 or (start == 0 and word[end : end + 1] in _OPENS_ENDING):
            units.append(stems.get(word[start:end], word[start:end]))
    _, end = next(_stem_spans(word, stems))
    if word[end : end + 1] not in _OPENS_ENDING:
        jamo = unicodedata.normalize("NFD", word)
        units += _sounds("".join(_HANGUL_SOUNDS.get(letter, "") for letter in jamo))
    return units


def _stem_spans(word: str, stems: Mapping[str, str]) -> Iterator[tuple[int, int]]:
    """The longest stem at each place, or else one syllable."""
    start = 0
    while start < len(word):
        ends = range(min(len(word), start + _LONGEST_STEM), start + 1, -1)
        end = next((end for end in ends if word[start:end] in stems), start + 1)
        yield start, end
        start = end


def vietnamese_units(word: str) -> list[str]:
    """The units of one match of `VIETNAMESE_WORD`, in lower case."""
    if word[0].isdigit():
        return [_copied(word)]
    if not word.isalpha():
        return []
    if not word.isascii() or is_syllable(word):
        return [word]
    sounds = word
    for spelling, sound in _LATIN_SOUNDS:
        sounds = spelling.sub(sound, sounds)
    return [word, _copied(word), *_sounds(sounds)]


def syllable_pairs(words: list[str]) -> Iterator[str]:
    return map(" ".join, pairwise(words))


def _copied(word: str) -> str:
    # 1,250.5 in Korean is 1.250,5 in Vietnamese.
    bare = word.lower().replace(",", "").replace(".", "").lstrip("0")
    return f"{COPY}{crc32(bare.encode()) % COPY_BUCKETS}"


def _sounds(consonants: str) -> list[str]:
    """A name is known by its first consonants, since a particle may follow it."""
    distinct = _REPEATS.sub(r"\1", consonants)
    return [SOUND + distinct[:length] for length in SOUND_LENGTHS if len(distinct) >= length]
