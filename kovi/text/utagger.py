"""UTagger's output (배__01/NNG+를/JKO) as tokens, for a Korean side that is already analysed."""

import re
from collections.abc import Iterator, Sequence

from kovi.errors import KoviError
from kovi.text import korean
from kovi.text.normalize import normalize
from kovi.text.tokens import Token

# A form may itself be + or /. Where UTagger also numbers the meaning (배__010002), the first two
# digits are the homograph's.
_MORPHEME = r"(\S+?)(?:__(\d\d)\d*)?/([A-Z]{2,3})"
_IN_WORD = re.compile(_MORPHEME + r"(?:\+(?=\S)|$)")
_FINAL_JAMO = str.maketrans("ㄴㄹㅁㅂㅆ", "ᆫᆯᆷᆸᆻ")
# Kiwi writes one form of each ending that varies by vowel harmony, and restoring relies on that.
_HARMONY = str.maketrans("아여았였", "어어었었")


def is_analysis(line: str) -> bool:
    """Whether a line starts as UTagger's output does."""
    return any(_IN_WORD.match(word) for word in line.split()[:1])


def parse(line: str) -> tuple[str, list[Token]]:
    """The normalised sentence and its tokens, which `restore` turns back into that sentence.

    The line is an analysis, or a plain sentence, a tab and its analysis. Without the sentence,
    words are conjugated anew, so 하였다 comes back as 했다.
    """
    sentence, words = morphemes(line)
    return sentence, korean.settle(words, sentence)


def morphemes(line: str) -> tuple[str, list[Token]]:
    """As `parse`, but the morphemes stay as they are even if they would not restore."""
    plain, _, analysis = line.strip().rpartition("\t")
    words = [_word(word) for word in normalize(analysis, "ko").split()]
    written = normalize(plain, "ko").split() or [korean.restore(word) for word in words]
    if len(written) != len(words):
        raise KoviError(f"the sentence has {len(written)} words but its analysis {len(words)}")
    tokens: list[Token] = []
    offset = 0
    for word, text in zip(words, written, strict=True):
        tokens += _with_spans(word, text, offset)
        offset += len(text) + 1
    return " ".join(written), tokens


def _word(text: str) -> list[Token]:
    found = list(_IN_WORD.finditer(text))
    if not found or found[-1].end() < len(text):
        raise KoviError(f"{text[:40]!r} is not UTagger's output, which reads 배__01/NNG+를/JKO")
    tokens: list[Token] = []
    for form, code, pos in (morpheme.groups("") for morpheme in found):
        if tokens and pos.startswith(("E", "J")):
            form = form[0].translate(_FINAL_JAMO) + form[1:]
        if tokens and pos.startswith("E"):
            form = form[0].translate(_HARMONY) + form[1:]
        fuses = bool(tokens) and (pos.startswith(("E", "VCP")) or form[0] in "ᆫᆯ")
        tokens.append(Token(form, pos, not tokens, sense=code.replace("00", ""), fuses=fuses))
    return tokens


def _with_spans(word: Sequence[Token], text: str, offset: int) -> Iterator[Token]:
    """Morphemes written as they stand get their own span; the fused ones share what is left."""
    start, end, first, last = 0, len(text), 0, len(word)
    spans = {}
    while first < last and text.startswith(word[first].form, start):
        spans[first] = start, (start := start + len(word[first].form))
        first += 1
    while last > first + 1 and text.endswith(word[last - 1].form, start + 1, end):
        last -= 1
        spans[last] = end - len(word[last].form), end
        end -= len(word[last].form)
    for index, token in enumerate(word):
        left, right = spans.get(index, (start, end))
        yield token._replace(start=offset + left, end=offset + right, fuses=False)
