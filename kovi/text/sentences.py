"""Sentence boundaries by rule, and mending the hard-wrapped lines of PDF text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kovi.config.names import Lang

_STOPS = ".!?…。！？"
_CLOSERS = "]\"'”’»›」』)"
_BOUNDARY = re.compile(
    # Korean typists often leave out the space after a sentence ending: 갔다.그리고
    rf"(?<![{_STOPS}])(?P<stop>[{_STOPS}]++)[{_CLOSERS}]*+"
    r"(?:(?=\s)|(?<=[。！？])|(?<=[가-힣][다요까][.!?])(?=[가-힣]))"
)
_NEXT_WORD = re.compile(r"\s*+(\S{1,20})")
_LAST_WORDS = re.compile(r"(?:(?P<before>\w+),?\s+)?(?P<word>[\w.]*)$")
_ASIDE = re.compile(r"\([^()]{1,200}\)|\[[^\[\]]{1,200}\]")
_QUOTATION = re.compile(r"“[^“”]{1,400}”|‘[^‘’]{1,400}’|「[^「」]{1,400}」|\"[^\"]{1,400}\"")
# What carries a Korean sentence on after a quotation: "가자." 하고 말했다.
_QUOTATIVE = re.compile(
    r"(?:이?라[고며는면]?|이?란|[고며]|하[고며는]|하면서|하더[라니]|등[을의이]?)\b"
)
_LIST_MARK = re.compile(r"\W*(?:(?:Điều|Chương|Bước|Câu) )?(?:[\d.]+|[IVX]+|[A-Za-zđ가나다라마바])")

_ABBREVIATION = re.compile(
    r"T[PpXT]|P?GS|TS|Th\.?S|B[Ss]|KS|LS|NXB|Nxb|tr|vd|VD"
    r"|Mrs?|Ms|Dr|Prof|[SM]t|[JS]r|Gen|Sgt|Rev|No|vs|Vol|Fig|Inc|Co|Corp|Ltd|e\.g|i\.e|cf"
)
_TITLES = frozenset({"ông", "bà", "anh", "chị", "cô", "em", "cháu", "sĩ"})

_BULLET = re.compile(r"[-–—•·▪■□●○◦*※▶►#]|\(?(?:\d{1,2}|[a-zđ가나다라마바])[.)]\s|[①-⑳]")
_PAGE_WIDTHS = range(30, 160)
_SYLLABLE = re.compile("[가-힣]")


def split_sentences(text: str, lang: Lang) -> list[str]:
    """The sentences of `text`, which lose only the white space between them. A line ends one."""
    return [sentence for line in text.split("\n") for sentence in _split_line(line.strip(), lang)]


def completes_previous(sentence: str) -> bool:
    """Whether it cannot stand alone, like a definition's "또는 그런 사람"."""
    return sentence.startswith(("또는 ", "Hoặc "))


def _split_line(line: str, lang: Lang) -> Iterator[str]:
    start = 0
    enclosed: set[int] | None = None
    for boundary in _BOUNDARY.finditer(line):
        following = _NEXT_WORD.match(line, boundary.end())
        if not following or not _ends_sentence(line, start, boundary, following[1], lang):
            continue
        if enclosed is None:
            enclosed = _enclosed(line)
        if boundary.end() not in enclosed:
            yield line[start : boundary.end()]
            start = following.start(1)
    if line:
        yield line[start:]


def _enclosed(line: str) -> set[int]:
    """The positions inside brackets, and inside quotations that their sentence outlasts."""
    spans = [aside.span() for aside in _ASIDE.finditer(line)]
    for quotation in _QUOTATION.finditer(line):
        after = line[quotation.end() : quotation.end() + 6]
        if after[:1].isalpha() or _QUOTATIVE.match(after.lstrip()):
            spans.append(quotation.span())
    return {position for start, end in spans for position in range(start + 1, end)}


def _ends_sentence(
    line: str, start: int, boundary: re.Match[str], following: str, lang: Lang
) -> bool:
    stop, end = boundary["stop"], boundary.start()
    if lang == "ko":
        trails_off = ".." in stop or "…" in stop
        if _QUOTATIVE.match(following) or (trails_off and line[end - 1] not in "다요까죠"):
            return False
    # Text that is all in small letters still has sentences.
    elif following.lstrip("\"'“‘(")[:1].islower() and not line[start].islower():
        return False
    if end == start or following[0] in ",;:)" or following == ".":
        return False
    if stop != "." or boundary.end() > end + 1:
        return True
    if end - start < 12 and _LIST_MARK.fullmatch(line, start, end):
        return False
    return not _is_abbreviation(line[max(start, end - 30) : end], following, lang)


def _is_abbreviation(text: str, following: str, lang: Lang) -> bool:
    """Whether the full stop after `text` belongs to its last word."""
    if "가" <= text[-1] <= "힣":
        return False
    words = _LAST_WORDS.search(text)
    assert words
    before, word = words["before"] or "", words["word"]
    if _ABBREVIATION.fullmatch(word):
        return True
    if lang == "ko":
        # Dates (2024. 3. 5.) and initials.
        return word[-1:].isdigit() or len(word.rpartition(".")[2]) == 1
    if word.isupper() and len(word.rpartition(".")[2]) == 1:
        # The B of "viêm gan B." ends a sentence, and that of "Susan B. Anthony" does not.
        return "." in word or not before.islower() or before in _TITLES or following[1:2] == "."
    return False


def wrapped_paragraphs(text: str) -> list[list[str]]:
    """The lines of `text` that are not blank, grouped where a page's width broke a sentence."""
    lines = [line.strip() for line in text.splitlines()]
    # On the page, a Hangul syllable is as wide as two letters.
    widths = [len(line) + len(_SYLLABLE.findall(line)) for line in lines]
    margin = _margin(lines, widths)
    starts_in_capitals = 5 * sum(line[:1].islower() for line in lines) < sum(map(bool, lines))
    groups: list[list[str]] = []
    for line, width_above in zip(lines, [0, *widths], strict=False):
        # A small letter goes on from a short line too, and in wrapped text over a page break.
        small = line[:1].islower() and (margin or (starts_in_capitals and width_above))
        runs_on = groups and (small or width_above >= 0.7 * margin > 0)
        if line and runs_on and not _BULLET.match(line) and not _is_finished(groups[-1][-1]):
            groups[-1].append(line)
        elif line:
            groups.append([line])
    return groups


def _margin(lines: list[str], widths: list[int]) -> int:
    """The width at which the text is wrapped, or 0 if its long lines end where sentences do."""
    filled = sorted(filter(None, widths))
    margin = filled[len(filled) * 4 // 5] if filled else 0
    broken = [
        bool(below) and not _is_finished(line)
        for (line, below), width in zip(pairwise([*lines, ""]), widths, strict=True)
        if width >= 0.8 * margin
    ]
    # Subtitles and word lists have no full stops at all, and their lines are not to be joined.
    punctuated = any(map(_is_finished, lines))
    return margin if punctuated and margin in _PAGE_WIDTHS and 2 * sum(broken) > len(broken) else 0


def _is_finished(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith((*_STOPS, ":"))
