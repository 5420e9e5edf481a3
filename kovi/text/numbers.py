"""Numbers and their values, however they are written: 5만 = 50,000 = 50.000 = 50 nghìn."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from kovi.config.names import Lang


class Number(NamedTuple):
    start: int
    end: int
    """Its span, with its multipliers (만, triệu) but without a sign or a unit."""
    value: Decimal
    """By its language's convention: 1.250 is 1250 in Vietnamese and 1.25 in Korean."""
    readings: frozenset[Decimal]
    """`value`, and what else its writer may have meant. Two numbers match if they share one."""


_MULTIPLIERS = {
    "십": 10, "백": 100, "천": 10**3, "만": 10**4, "억": 10**8, "조": 10**12,
    "chục": 10, "trăm": 100, "nghìn": 10**3, "ngàn": 10**3, "vạn": 10**4,
    "triệu": 10**6, "tỷ": 10**9, "tỉ": 10**9,
}  # fmt: skip
_MULTIPLIER: dict[Lang, re.Pattern[str]] = {
    "ko": re.compile(
        # After a space, 만 and 천 may as well start a word: 3 만들기, 2 천사.
        r"(?: (?=[십백천만억조]+(?:$|[^가-힣]|[원명개여년]|달러)))?"
        # 3조 is more often "article 3" or "group 3" than three trillion.
        r"([십백천억]|만(?!큼)|조(?= ?(?:원|달러|엔|동\b|유로|위안|개|\d[\d,천백]*억)))"
    ),
    "vi": re.compile(
        r" ?(chục|trăm|nghìn|ngàn|vạn|triệu(?! (?:chứng|tập|hồi))|t[ỷỉ](?! (?:lệ|số|giá|phú|trọng))"
        r"|rưỡi)\b",
        re.IGNORECASE,
    ),
}
_DIGITS = re.compile(
    r"[1-9]\d{0,2}(?P<group>[.,])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?(?![.,]?\d)"
    r"|[1-9]\d{0,2}(?: \d{3})* 000(?![.,]?\d)"
    # The parts of 15.3.2026 or 1,2,3 are numbers of their own.
    r"|(?<!\d[.,])\d+[.,]\d+(?![.,]?\d)"
    r"|\d+"
)
_ANY_DIGIT = re.compile(r"\d")
_DECIMAL_MARK: dict[Lang, str] = {"ko": ".", "vi": ","}
# One to twelve, as in counting, ordering and naming the months.
_WORDS: dict[Lang, str] = {
    "ko": "한|하나|첫|하루,두|둘|이틀,세|셋|사흘,네|넷|나흘,다섯,여섯,일곱,여덟,아홉,열,열한,열두",
    "vi": "một|nhất|giêng|đầu,hai|nhì|đôi,ba,bốn|tư,năm,sáu,bảy,tám,chín,mười,mười một,mười hai",
}
_COUNTER = r"(?:[이가을를은는의도]|[째번명개달살시]\w*)?"
# Longer runs of digits are read in parts, so that no arithmetic overflows.
_MAX_DIGITS = 1000


def find_numbers(text: str, lang: Lang) -> list[Number]:
    """The numbers that are written with digits, in order."""
    numbers: list[Number] = []
    position = 0
    while digit := _ANY_DIGIT.search(text, position):
        numbers.append(_read_number(text, digit.start(), lang))
        position = numbers[-1].end
    return numbers


def unmatched(numbers: list[Number], others: list[Number]) -> list[Number]:
    """Those of `numbers` whose value is nowhere among `others`."""
    known = {reading for other in others for reading in other.readings}
    return [number for number in numbers if known.isdisjoint(number.readings)]


def spells(text: str, value: Decimal, lang: Lang) -> bool:
    """Whether `text` may give `value` as a word. Only the numbers up to twelve are known."""
    if value not in range(1, 13):
        return False
    words = _WORDS[lang].split(",")[int(value) - 1]
    return bool(re.search(rf"\b(?:{words}){_COUNTER}\b", text.lower()))


def _read_number(text: str, start: int, lang: Lang) -> Number:
    digits = _DIGITS.match(text, start, start + _MAX_DIGITS)
    assert digits
    values = _values(digits[0], lang)
    scaled = [_scale(value, text, digits.end(), lang) for value in values]
    value, end = scaled[0]
    readings = {value for value, _ in scaled}
    if text[digits.end() : end] == "만":
        readings.add(values[0])  # 5만 is also "only 5"
    return Number(start, end, value, frozenset(readings))


def _values(digits: str, lang: Lang) -> list[Decimal]:
    """What a run of digits and separators may stand for, the likeliest first."""
    groups = re.split("[., ]", digits)
    marks = re.findall("[., ]", digits)
    whole = Decimal("".join(groups))
    if not marks or marks[0] == " " or (len(marks) > 1 and marks[0] == marks[-1]):
        return [whole]
    fraction = Decimal(f"{''.join(groups[:-1])}.{groups[-1]}")
    if len(marks) > 1 or len(groups[1]) != 3 or len(groups[0]) > 3 or groups[0][0] == "0":
        return [fraction]
    # Nobody writes fifty as 50,000.
    is_fraction = marks[0] == _DECIMAL_MARK[lang] and not digits.endswith("00")
    return [fraction, whole] if is_fraction else [whole, fraction][: 1 + (groups[1] != "000")]


def _scale(first: Decimal, text: str, end: int, lang: Lang) -> tuple[Decimal, int]:
    """Read on through 1억 2천5백만 or 1 tỷ 200 triệu, and return the value and its end."""
    terms = [first]
    last = 0
    for word, word_end in _continuation(text, end, lang):
        if word[0].isdigit():
            addend = _values(word, lang)[0]
            scaled = _MULTIPLIER[lang].match(text, word_end)
            # 3만 5천 is one number, while 3만 5만 and "2 triệu 5 năm trước" hold two.
            step = _MULTIPLIERS.get(scaled[1].lower(), 0) if scaled else 1
            closes = lang == "ko" and (addend >= 100 or text[end] != " ")
            if not 0 < addend * step < last or not (scaled or closes):
                break
            terms.append(addend)
        elif word == "rưỡi":
            if not last:
                break
            terms.append(Decimal(last) / 2)
        else:
            last = _MULTIPLIERS[word]
            # A multiplier takes all the smaller terms before it: 2천5백만 is 2500 times 만.
            term = terms.pop()
            while terms and terms[-1] < last:
                term += terms.pop()
            terms.append(term * last)
        end = word_end
    return sum(terms, Decimal()), end


def _continuation(text: str, end: int, lang: Lang) -> Iterator[tuple[str, int]]:
    """The multipliers that follow `end` and the digits between them, each with its own end."""
    after_multiplier = False
    for _ in range(len(_MULTIPLIERS) * 2):
        if multiplier := _MULTIPLIER[lang].match(text, end):
            word, end = multiplier[1].lower(), multiplier.end()
        elif after_multiplier and (
            digits := _DIGITS.match(text, end + text.startswith(" ", end), end + _MAX_DIGITS)
        ):
            word, end = digits[0], digits.end()
        else:
            return
        after_multiplier = multiplier is not None
        yield word, end
