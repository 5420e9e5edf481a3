"""What a model must not rewrite: addresses, markup, codes and numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from kovi.config.names import Lang
from kovi.text.numbers import find_numbers


class Span(NamedTuple):
    start: int
    end: int
    output: str
    """What stands for it in the translation."""


_EMOJI = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_URL_CHAR = r"[^\s<>\"'“”‘’()\[\]{}\ufffc]"
_VERBATIM = [
    # A Korean particle follows an address without a space, while a path may be in Hangul too.
    rf"(?<![A-Za-z0-9])(?:[a-z]{{2,10}}://|www\.)(?:(?![가-힣]){_URL_CHAR}|\({_URL_CHAR}{{0,80}}\)"
    r"|(?<=[/=#])[가-힣]+|(?<=[가-힣][-_+])[가-힣]+)+(?<![.,;:!?*])",
    r"(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+",
    r"</?[A-Za-z][-A-Za-z0-9_.:]*+(?:\s[^<>=]{0,80}=[^<>]{0,2000}|\s?/)?>|&#?[A-Za-z0-9]{2,8};",
    r"\{\{[^{}]{0,200}\}\}|\$?\{[^{}]{0,200}\}",
    r"(?<!\d)%(?:\d\$|\(\w{1,40}\))?[-+0]?\d{0,3}(?:\.\d{1,2})?l{0,2}[sSdifux@](?![a-zà-ỹ])|%\d\b",
    r"(?<!\w)[#@]\w+",
    rf"[0-9#*]\ufe0f?\u20e3|[{_EMOJI}][{_EMOJI}\ufe0f\u200d\U000e0020-\U000e007f]*|\ufffc",
]
VERBATIM = re.compile("|".join(_VERBATIM))
"""Text that is copied exactly, in either language."""

_VIETNAMESE_LETTERS = "A-Za-zÀ-ÃÈ-ÊÌÍÒ-ÕÙÚÝà-ãè-êìíò-õùúýĂăĐđĨĩŨũƠơƯưẠ-ỹ"
_SYLLABLE = re.compile(
    r"(?i:ngh|[cgknpt]h|gi|ng|qu|tr|[bcdghklmnprstvx])?(?i:[aeiouy]{1,3}(?:ch|n[gh]|[cmnpt])?)"
)
_WORD: dict[Lang, re.Pattern[str]] = {
    "ko": re.compile(r"[^\W가-힣]+(?:[-.'’/\\:&+]{1,2}[^\W가-힣]+)*"),
    "vi": re.compile(r"\w+(?:[-./\\:&+]{1,2}[A-Za-z0-9_]+\b)*"),
}
_ORDINARY = re.compile(f"[{_VIETNAMESE_LETTERS}]+(?:[-/][{_VIETNAMESE_LETTERS}]+)*")
# Dates, times, versions and telephone numbers have no value to convert.
_DIGIT_CODE = re.compile(
    r"\d{4}\. \d\d?\. \d\d?(?!\d)(?:\.(?!$))?"
    r"|\+?\d+(?:[-:/]\d+)+(?![.,]?\d| ?(?:[만억천]|tri|ngh|tỷ))"
    r"|(?!\d{1,3}(?:\.\d{3})+(?![.\d]))\d+(?:\.\d+){2,}|(?:0|\+\d)\d{1,3}(?: \d{2,4}){2,4}(?!\d)"
)
_SIGNED = re.compile(r"(?:(?<![^\s(])[-+−±]|[$€£¥₩])$")
_SYMBOL_UNIT = re.compile(r"%|‰|°[CF]?|[℃℉₫\u3380-\u33df]|[^\W가-힣\d]{1,4}(?![^\W가-힣])")
_CONNECTOR = re.compile(r"[-–~/:×.,+&*]?")
_UNITS: dict[Lang, dict[str, int]] = {
    "ko": {"조": 10**12, "억": 10**8, "만": 10**4},
    "vi": {"tỷ": 10**9, "triệu": 10**6},
}


def find_spans(text: str, lang: Lang) -> list[Span]:
    """The protected spans of normalised text, in order. Neighbours (3~5, iPhone 15) are one."""
    merged: list[Span] = []
    for span in _spans(text, lang):
        last = merged[-1] if merged else None
        gap = text[last.end : span.start] if last else ""
        if last and (_CONNECTOR.fullmatch(gap) or (gap == " " and text[last.start].isalpha())):
            merged[-1] = Span(last.start, span.end, last.output + gap + span.output)
        else:
            merged.append(span)
    return merged


def _spans(text: str, lang: Lang) -> Iterator[Span]:
    position = 0
    for verbatim in VERBATIM.finditer(text):
        yield from _codes_and_numbers(text, position, verbatim.start(), lang)
        yield Span(*verbatim.span(), verbatim[0])
        position = verbatim.end()
    yield from _codes_and_numbers(text, position, len(text), lang)


def _codes_and_numbers(text: str, position: int, end: int, lang: Lang) -> Iterator[Span]:
    while word := _WORD[lang].search(text, position, end):
        if word[0][0].isdecimal():
            span = _number(text, word.start(), end, lang)
            sign = _SIGNED.search(text, max(position, span.start - 1), span.start)
            yield Span(sign.start(), span.end, sign[0] + span.output) if sign else span
            position = span.end
            continue
        if lang == "ko" or _is_code(word[0]):
            yield Span(*word.span(), word[0])
        position = word.end()


def _is_code(word: str) -> bool:
    """Whether a word in Vietnamese text is no Vietnamese: H5N1, ten_bien, WHO, iPhone, 서울."""
    if not _ORDINARY.fullmatch(word):
        return True
    if not word.isascii() or (word.islower() and set(word).isdisjoint("fjwz")):
        return False
    return not _SYLLABLE.fullmatch(word) or (len(word) > 1 and word.isupper())


def _number(text: str, start: int, limit: int, lang: Lang) -> Span:
    """The number at `start` with a unit that is written on to it (8%, 5kg)."""
    window = text[start : min(limit, start + 200)]
    if code := _DIGIT_CODE.match(window):
        end, output = code.end(), code[0]
    else:
        number = find_numbers(window, lang)[0]
        end, output = number.end, _respell(window[: number.end], number.value, lang)
    if unit := _SYMBOL_UNIT.match(window, end):
        end, output = unit.end(), output + unit[0]
    return Span(start, start + end, output)


def _respell(written: str, value: Decimal, lang: Lang) -> str:
    """Write a number of `lang` as the other language does."""
    if written.isdecimal():
        return written
    target: Lang = "vi" if lang == "ko" else "ko"
    unit = ""
    if written[-1].isalpha():
        for name, size in _UNITS[target].items():
            if value >= size and value * 100 % size == 0:
                value, unit = value / size, name
                break
        value = value.normalize()
    digits = f"{value:,f}"
    if target == "ko":
        return digits + unit
    return f"{digits.translate(str.maketrans(',.', '.,'))} {unit}".rstrip()
