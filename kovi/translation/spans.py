"""What a model must not rewrite: addresses, markup, symbols, codes and numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from kovi.config.names import Lang
from kovi.text import korean
from kovi.text.numbers import find_numbers
from kovi.text.spelling import is_syllable


class Span(NamedTuple):
    start: int
    end: int
    output: str
    """What stands for it in the translation."""
    is_term: bool = False


_URL_CHAR = r"[^\s<>\"'“”‘’()\[\]{}`가-힣]"
TAG = r"</?[A-Za-z][-A-Za-z0-9_.:]{0,40}+(?:\s[^<>=]{0,80}=[^<>]{0,2000}|\s?/)?>"
_VERBATIM = [
    # A Korean particle follows an address without a space, while a path may be in Hangul too.
    rf"(?<![A-Za-z0-9])(?i:[a-z]{{2,10}}://|www\.)(?:{_URL_CHAR}|\({_URL_CHAR}{{0,80}}\)"
    r"|(?<=[/=#])[가-힣]+|(?<=[가-힣][-_+])[가-힣]+)+(?<![.,;:!?*])",
    r"(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]{1,64}+@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+",
    rf"{TAG}|&#?[A-Za-z0-9]{{2,8}};",
    r"\{\{[^{}]{0,200}\}\}|\$?\{(?:[^{}\s]{0,200}|[ -z]{0,200})\}",
    r"%(?<!\d%)(?:(?:\d\$|\(\w{1,40}\))?[-+0]?\d{0,3}(?:\.\d\d?)?l{0,2}[sSdifux@](?![a-zà-ỹ])|\d\b)",
    r"(?<!\w)[#@]\w+",
]
VERBATIM = re.compile("|".join(_VERBATIM))
"""Text that is copied exactly, in either language."""

# All but the punctuation of ordinary sentences. It takes in emoji, with their joiners.
_SYMBOLS = r"[^\w\s.,;:!?'\"“”‘’()\[\]<>\-–—…·/~%「」『』〈〉《》。、！？]+"
_VERBATIM_OR_SYMBOLS = re.compile(rf"{VERBATIM.pattern}|(?![$€£¥₩+−±]\d){_SYMBOLS}")
_WORD: dict[Lang, re.Pattern[str]] = {
    "ko": re.compile(r"[^\W가-힣ㆍ]+(?:[-.'’/:]{1,2}[^\W가-힣ㆍ]+)*"),
    "vi": re.compile(r"\w+(?:[-./:]{1,2}[A-Za-z0-9_]+\b)*"),
}
_LETTERS = "[A-Za-zÀ-ÃÈ-ÊÌÍÒ-ÕÙÚÝà-ãè-êìíò-õùúýĂăĐđĨĩŨũƠơƯưẠ-ỹ]+"
_ORDINARY = re.compile(f"{_LETTERS}(?:[-/]{_LETTERS})*|v\\.v")

# Dates, times, versions, arguments and telephone numbers have no value to convert.
_DIGIT_CODE = re.compile(
    r"\d{4}\. \d\d?\. \d\d?(?!\d)(?:\.(?!$))?"
    r"|\d++(?:[-:/]\d++)++(?![.,]\d| ?(?:[십백천만억조]|tr[iă]|ng[hà]|vạn|t[ỷỉ]))"
    r"|(?![1-9]\d{0,2}(?:\.\d{3})+(?!\.?\d))\d+(?:\.\d+){2,}"
    r"|[\d.]++(?:;[\d.]*\d)+"
    r"|(?:0|(?<=\+)\d)\d{1,3}(?: \d{2,4}){2,4}(?!\d)"
)
_VERSION = re.compile(
    r"(?:(?<=[A-Za-z] |버전|그림)|(?<=버전 |그림 )|(?<=제))\d+\.\d\d?(?![.,]?\d|[%십백천만억조])"
)
_BEFORE_BARE_MAN = re.compile(r"\d{1,9}(?=만 (?![\d원명개]|달러))")
_SIGN = re.compile(r"(?<![^\s(])-|[+−±$€£¥₩]")
_UNIT = re.compile(r"%|[A-Za-zµđ]{1,4}(?![^\W\d가-힣])")
_RANGE = re.compile(r"(?P<low>[\d.,]+)(?: ?[-–~] ?|에서 | (?:đến|tới|hoặc|hay) )(?P<high>[\d.,]+)")
_NUMERIC = re.compile(r"[^\w\s]?\d")
_CONNECTOR = re.compile(r"[-–~/:.,]?")
_MULTIPLIERS: dict[Lang, dict[str, int]] = {
    "ko": {"조": 10**12, "억": 10**8, "만": 10**4},
    "vi": {"tỷ": 10**9, "triệu": 10**6},
}
_LONGEST_NUMBER = 60


def find_spans(text: str, lang: Lang) -> list[Span]:
    """The protected spans of normalised text, in order. Neighbours (3~5, iPhone 15) are one."""
    groups: list[list[Span]] = []
    for span in _spans(text, lang):
        last = groups[-1][-1] if groups else None
        if last and _belong_together(text, last, span):
            groups[-1].append(span._replace(output=text[last.end : span.start] + span.output))
        else:
            groups.append([span])
    return [
        Span(group[0].start, group[-1].end, "".join(span.output for span in group))
        for group in groups
    ]


def _belong_together(text: str, first: Span, second: Span) -> bool:
    gap = text[first.end : second.start]
    if gap == " ":  # What follows a number is often its unit, or the next phrase.
        return not _NUMERIC.match(text, first.start)
    return bool(_CONNECTOR.fullmatch(gap))


def _spans(text: str, lang: Lang) -> Iterator[Span]:
    position = 0
    for verbatim in _VERBATIM_OR_SYMBOLS.finditer(text):
        yield from _codes_and_numbers(text, position, verbatim.start(), lang)
        yield Span(*verbatim.span(), verbatim[0])
        position = verbatim.end()
    yield from _codes_and_numbers(text, position, len(text), lang)


def _codes_and_numbers(text: str, position: int, end: int, lang: Lang) -> Iterator[Span]:
    for word in _WORD[lang].finditer(text, position, end):
        start = max(word.start(), position)
        while start < word.end() and text[start].isdecimal():
            number = _number(text, start, end, lang)
            if start > position and (sign := _SIGN.match(text, start - 1)):
                number = Span(start - 1, number.end, sign[0] + number.output)
            yield number
            position = number.end
            start = position + text.startswith(tuple("-./:"), position)
        rest = text[start : word.end()]
        if rest and (lang == "ko" or _is_code(rest)):
            yield Span(start, word.end(), rest)
            position = word.end()


@lru_cache(maxsize=1 << 14)
def _is_code(word: str) -> bool:
    """Whether a word in Vietnamese text is no Vietnamese: H5N1, ten_bien, WHO, iPhone, 서울."""
    if not _ORDINARY.fullmatch(word) or not set(word).isdisjoint("fjwz"):
        return True
    if not word.isascii() or word.islower():
        return False
    return not is_syllable(word) or (len(word) > 1 and word.isupper())


def _number(text: str, start: int, limit: int, lang: Lang) -> Span:
    """The number at `start`, with a unit that is written on to it (8%, 5kg)."""
    limit = min(limit, start + _LONGEST_NUMBER)
    if code := _DIGIT_CODE.match(text, start, limit):
        end, output = code.end(), code[0]
    elif lang == "ko" and (plain := _VERSION.match(text, start, limit) or _only(text, start)):
        end, output = plain.end(), plain[0]
    else:
        window = text[start:limit]
        number = find_numbers(window, lang)[0]
        end = start + number.end
        if scale := _shared_scale(window, lang):
            window = window[: number.end] + scale
            number = find_numbers(window, lang)[0]
        output = _respell(window[: number.end], number.value, lang)
    if unit := _UNIT.match(text, end, limit):
        end, output = unit.end(), output + unit[0]
    return Span(start, end, output)


def _only(text: str, start: int) -> re.Match[str] | None:
    """The digits of a 2만 that means "only 2", not 20,000. Kiwi can tell, by the words around."""
    digits = _BEFORE_BARE_MAN.match(text, start)
    if not digits:
        return None
    offset = max(start - _LONGEST_NUMBER, 0)
    [tokens] = korean.morphemes([text[offset : digits.end() + _LONGEST_NUMBER]])
    return (
        digits if any(t.start == digits.end() - offset and t.pos == "JX" for t in tokens) else None
    )


def _shared_scale(text: str, lang: Lang) -> str:
    """What the first number of a range borrows from the second: 3-5 triệu starts at 3 triệu."""
    if not (bounds := _RANGE.match(text)):
        return ""
    digits = find_numbers(f"{bounds['low']}; {bounds['high']}", lang)
    high = find_numbers(text[bounds.start("high") :], lang)
    if len(digits) != 2 or digits[0].value >= digits[1].value:
        return ""
    end = bounds.start("high") + high[0].end
    scale = re.split(r" ?(?:\d|rưỡi)", text[bounds.end() : end])[0]
    # Without a unit after it, 3조 would be read as "article 3".
    return scale + " 원" * (scale[-1:] == "조")


def _respell(written: str, value: Decimal, lang: Lang) -> str:
    """Write a number of `lang` as the other language does."""
    if written.isdecimal():
        return written
    unit = ""
    target: Lang = "vi" if lang == "ko" else "ko"
    if any(map(str.isalpha, written)):
        value, unit = _scaled(value, _MULTIPLIERS[target])
    digits = f"{value:,f}"
    if target == "ko":
        return digits + unit
    return f"{digits.translate(str.maketrans(',.', '.,'))} {unit}".rstrip()


def _scaled(value: Decimal, multipliers: dict[str, int]) -> tuple[Decimal, str]:
    """The largest multiplier that leaves at most two decimals."""
    for name, size in multipliers.items():
        if value >= size and (scaled := value / size * 100) == int(scaled):
            return (value / size).normalize(), name
    return value.normalize(), ""
