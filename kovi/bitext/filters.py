"""The rules that find a bad pair from its text alone."""

import re
from enum import StrEnum
from itertools import pairwise

from kovi.bitext.language import is_korean, is_vietnamese
from kovi.bitext.length import length_deviation
from kovi.bitext.pair import Pair
from kovi.text.numbers import Number, find_numbers, spells, unmatched


class Reason(StrEnum):
    """Why a pair is dropped, in the order in which it is checked."""

    EMPTY = "empty"
    TOO_LONG = "too long"
    GARBLED = "garbled"
    COPY = "copy"
    CREDIT = "subtitle credit"
    LANGUAGE = "wrong language"
    REPETITION = "repetition"
    TRUNCATED = "truncated"
    RATIO = "length ratio"
    NUMBERS = "numbers differ"
    MISALIGNED = "misaligned"
    DUPLICATE = "duplicate"
    HELD_OUT = "in dev or test"
    SURPLUS = "beyond train_size"


_LETTER = re.compile(r"[^\W\d_]")
_CREDIT = re.compile(
    r"\W*(?:(?:한글 ?)?(?:자막|번역|싱크|감수)(?: ?(?:제작|제공|번역|수정|자))? ?(?::|by\b)"
    r"|(?:phụ đề|(?:người |biên |phiên )?dịch|vietsub)(?: \w+){0,4} (?:bởi|by) (?-i:[^a-zà-ỹ])"
    r"|(?:người dịch|biên dịch|vietsub|translator) ?:"
    r"|(?:sub(?:title)?s?|sync(?:ed)?|translat\w+)(?: \S+){0,2} by\b)",
    re.IGNORECASE,
)
_LOOP = re.compile(r"(\w.{1,40}?)\1{3}")
_STOPS = tuple(".?!…:\"'”’")
_IMPERIAL = re.compile(
    r"마일|피트|인치|야드|파운드|화씨|\b(?:dặm|feet|foot|inch|pound)|(?:° ?|độ )F"
)
# So that text without spaces is limited too.
_CHARACTERS_PER_WORD = 10


def is_too_long(pair: Pair, max_words: int) -> bool:
    ko, vi = pair.ko, pair.vi
    return len(ko) + len(vi) > max_words and any(
        side.count(" ") >= max_words or len(side) > _CHARACTERS_PER_WORD * max_words
        for side in (ko, vi)
    )


def find_fault(ko: str, vi: str) -> Reason | None:
    """The first rule that a normalised pair breaks."""
    if not (_LETTER.search(ko) and _LETTER.search(vi)):
        return Reason.EMPTY
    if "\ufffd" in ko or "\ufffd" in vi:
        return Reason.GARBLED
    if ko == vi:
        return Reason.COPY
    if _CREDIT.match(ko) or _CREDIT.match(vi):
        return Reason.CREDIT
    if not (is_korean(ko, vi) and is_vietnamese(vi, ko)):
        return Reason.LANGUAGE
    if _repeats_alone(ko, vi) or _repeats_alone(vi, ko):
        return Reason.REPETITION
    return _length_fault(ko, vi) or (Reason.NUMBERS if _numbers_differ(ko, vi) else None)


def _repeats_alone(text: str, other: str) -> bool:
    """Whether `text` says something four times running, and its translation does not."""
    words = text.split()
    # The search is slow, and needless unless pairs of words repeat or words are long.
    if len(text) < 6 * len(words) + 6 and (
        len(set(words)) > len(words) - 3 or len(set(pairwise(words))) > len(words) - 3
    ):
        return False
    loop = _LOOP.search(text + " ")
    if not loop or len(set(_LETTER.findall(loop[1]))) < 2:
        return False
    return not re.search(r"(\w.{0,40}?)\1{2}", other.lower() + " ")


def is_gloss(ko: str, vi: str) -> bool:
    """Whether a pair is one word and its equivalents, which may be a whole list of phrases."""
    return " " not in ko and len(ko) < 12 and len(vi) < 150 and not vi.endswith(_STOPS[:3])


def _length_fault(ko: str, vi: str) -> Reason | None:
    deviation = length_deviation(ko, vi)
    if abs(deviation) < 3 or is_gloss(ko, vi):
        return None
    short, long = (ko, vi) if deviation > 0 else (vi, ko)
    if long.endswith(_STOPS) and not short.endswith(_STOPS) and long.count(" ") > 4:
        return Reason.TRUNCATED
    return Reason.RATIO if abs(deviation) > 4.5 else None


def _numbers_differ(ko: str, vi: str) -> bool:
    """Whether each side has a number that the other lacks. One alone may be put in other words."""
    korean = find_numbers(ko, "ko")
    if not korean:
        return False
    vietnamese = find_numbers(vi, "vi")
    only_ko = [n for n in unmatched(korean, vietnamese) if not spells(vi, n.value, "vi")]
    only_vi = [n for n in unmatched(vietnamese, korean) if not spells(ko, n.value, "ko")]
    if not (only_ko and only_vi) or bool(_IMPERIAL.search(ko)) != bool(_IMPERIAL.search(vi)):
        return False
    return not any(_restates(first, second) for first in only_ko for second in only_vi)


def _restates(first: Number, second: Number) -> bool:
    """오후 3시 is 15 giờ, 1980년대 is thập niên 80, and 1900년대 is thế kỷ 20."""
    low, high = sorted((first.value, second.value))
    if 1000 <= high < 2100:
        return low in (high % 100, high // 100 + 1)
    return high <= 24 and high - low == 12
