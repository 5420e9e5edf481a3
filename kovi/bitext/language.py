"""Whether a side is in its own language. Names and terms that both sides share do not count."""

import re

from kovi.text.spelling import is_syllable

_NOT_HANGUL = re.compile("[^가-힣ㄱ-ㅣ]+")
_OTHER_WORD = re.compile(r"[^\W\d_가-힣ㄱ-ㅣ]+")
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u036f\u1e00-\u1eff]")
# French, Spanish and Portuguese have the other accents too.
_ONLY_VIETNAMESE = re.compile("[đơưẠ-ỹĐƠƯ]")


def is_korean(ko: str, vi: str) -> bool:
    hangul = len(_NOT_HANGUL.sub("", ko))
    if 2 * hangul > len(ko):
        return True
    shared = vi.lower()
    other = sum(len(word) for word in _OTHER_WORD.findall(ko.lower()) if word not in shared)
    # Korean spells out the original of a name or a term: 세계보건기구(World Health Organization).
    return hangul > 0 and 6 * hangul >= other


def is_vietnamese(vi: str, ko: str) -> bool:
    if 2 * len(_OTHER_SCRIPT.findall(vi)) > vi.count(" ") + 1 and _is_other_script(vi, ko):
        return False
    if 5 * len(_ONLY_VIETNAMESE.findall(vi)) > vi.count(" "):
        return True
    shared = set(_OTHER_WORD.findall(ko.lower()))
    words = [word for word in _WORD.findall(vi) if word.lower() not in shared]
    if not any(word.islower() for word in words) and len(words) < 5:
        return True  # a name
    if not vi.isupper():
        words[1:] = filter(str.islower, words[1:])  # names may be foreign
    accented = foreign = 0
    for word in words:
        if not is_syllable(word):
            foreign += 1
        elif not word.isascii():
            accented += 1
    # One foreign word may be a loan (pizza). Many words with no accent are not Vietnamese as
    # anyone should learn to write it.
    return foreign <= max(2 * accented, 1) and (accented > 0 or len(words) < 6)


def _is_other_script(vi: str, ko: str) -> bool:
    """Whether more of `vi` is Chinese, Thai, Hangul and so on than could be a quotation."""
    other = _OTHER_SCRIPT.findall(vi)
    latin = sum(map(str.isalpha, vi)) - len(other)
    return not latin or 2 * sum(letter not in ko for letter in other) > latin or len(other) > latin
