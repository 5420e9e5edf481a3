"""One spelling for text that looks the same."""

import re
import unicodedata
from itertools import product

from kovi.config.names import LANGS, Lang
from kovi.errors import KoviError

# Controls that are not white space, format characters, Hangul fillers and lone surrogates.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u115f\u1160\u180e\u200b\u200c\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufeff\uffa0]"
    # A zero-width joiner is kept only where it builds an emoji.
    "|\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])"
)
_HANGUL = re.compile("[가-힣ㄱ-ㅣ\u1100-\u11ff]")
_LATIN = re.compile("[A-Za-zÀ-ÖØ-öø-ưẠ-ỹ]")

# In an open syllable the tone of oa, oe and uy is written on either vowel: hoà or hòa.
_TO_FIRST_VOWEL = {
    unicodedata.normalize("NFC", first + second + tone): unicodedata.normalize(
        "NFC", first + tone + second
    )
    for pair in ("oa", "oe", "uy")
    for first, second in product(pair[0] + pair[0].upper(), pair[1] + pair[1].upper())
    for tone in "\u0300\u0301\u0303\u0309\u0323"
}
_TO_SECOND_VOWEL = {first: second for second, first in _TO_FIRST_VOWEL.items()}


def _open_syllables(spellings: dict[str, str]) -> re.Pattern[str]:
    firsts, seconds = ("".join(sorted(set(letters))) for letters in zip(*spellings, strict=True))
    # The u of qu belongs to the consonant: quý has one spelling.
    return re.compile(f"[{firsts}](?<![qQ].)[{seconds}](?!\\w)")


_ON_SECOND_VOWEL = _open_syllables(_TO_FIRST_VOWEL)
_ON_FIRST_VOWEL = _open_syllables(_TO_SECOND_VOWEL)


def normalize(text: str, lang: Lang) -> str:
    """NFC, no invisible characters, single spaces; in Vietnamese also hòa for hoà and Đ for Ð."""
    if lang not in LANGS:
        raise KoviError(f"the language must be 'ko' or 'vi', not {lang!r}")
    text = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))
    if lang == "vi":
        text = text.replace("Ð", "Đ").replace("ð", "đ")
        text = _ON_SECOND_VOWEL.sub(lambda pair: _TO_FIRST_VOWEL.get(pair[0], pair[0]), text)
    return text


def tone_on_second_vowel(text: str) -> str:
    """Respell hòa as hoà. The length does not change."""
    return _ON_FIRST_VOWEL.sub(lambda pair: _TO_SECOND_VOWEL.get(pair[0], pair[0]), text)


def script_language(text: str) -> Lang | None:
    """The language that the script suggests, or None if the text has neither script."""
    hangul, latin = len(_HANGUL.findall(text)), len(_LATIN.findall(text))
    if not hangul + latin:
        return None
    # A syllable is worth several letters, and Korean quotes Latin names more than the reverse.
    return "ko" if 6 * hangul >= latin else "vi"
