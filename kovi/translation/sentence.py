"""One sentence as a model reads it, the same whatever capitals and full stop its writer used."""

import re
from itertools import groupby
from typing import NamedTuple, Self

from kovi.text.spelling import is_syllable
from kovi.translation.placeholders import PLACEHOLDER, PLACEHOLDERS, unmask
from kovi.translation.spans import Span

_CLOSED = re.compile(r"(?:[!?…。！？~]|\.\.|\.[\"'”’)\]」』])[\"'”’)\]」』]*$")
# With no mark of its own, such a sentence may be a question, which a full stop would deny.
_MAY_ASK = re.compile(r"(?:[까냐]|[까나가]요|\b(?:không|chưa|à|hả|nhỉ|gì|đâu|sao|nào|nhiêu))$")
# A short text with no such sign is a title or a label. With a stop it would read as a definition.
_SENTENCE_SIGN = re.compile(
    r"[다요죠오]$|\b(?:tôi|mình|tớ|bạn|em|anh|chị|cháu|ta|là|đã|đang|sẽ|rất|không|hãy|xin|đừng"
    r"|rồi|quá|lắm|nhé|ạ|này|nay|vì|nên|nhưng|thì)\b",
    re.IGNORECASE,
)
_MAX_LABEL = 40
# Not the A of A4, nor the AN of AN-01.
_WORD = re.compile(r"\b[^\W\d_]++\b(?!-\d)")
_MIN_HEADLINE_WORDS = 4


class Sentence(NamedTuple):
    masked: str
    spans: list[Span]
    stop: str | None
    """What the writer put where `masked` has its final full stop, if not that."""
    continues: bool
    """It starts in the middle of the writer's sentence."""

    @classmethod
    def of(cls, masked: str, spans: list[Span], continues: bool) -> Self:
        if not PLACEHOLDER.match(masked):
            masked = _capitalised(masked)
        ending = masked[-8:]
        if (
            ending[-1] == "."
            or _CLOSED.search(ending)
            or _MAY_ASK.search(ending)
            or _is_label(masked)
        ):
            return cls(masked, spans, None, continues)
        body = masked.rstrip(",;: ")
        return cls(f"{body}.", spans, masked[len(body) :], continues)

    def finish(self, output: str, held: dict[int, str]) -> str:
        """Give a model's output the writer's spans, capital and stop. `held` is their markup."""
        fills = [span.output.translate(held) for span in self.spans]
        if self.stop is not None:
            output = output.removesuffix(".") + self.stop
        elif self.masked[-1].isalpha():
            output = output.removesuffix(".")
        if name := PLACEHOLDER.match(output):
            first = PLACEHOLDERS.index(name[0])
            if self.spans[first].is_term and fills[first][:2].islower() and not self.continues:
                fills[first] = _capitalised(fills[first])
        elif not self.continues:
            output = _capitalised(output)
        elif _opens_with_plain_word(output):
            output = output[0].lower() + output[1:]
        return unmask(output, fills) if fills else output


def without_emphatic_capitals(text: str) -> str:
    """Vietnamese with the capitals of shouting and of headlines lowered. Those of WHO stay."""
    if text[1:].islower():
        return text
    words = list(_WORD.finditer(text))
    is_headline = text.isupper() or (text.istitle() and len(words) >= _MIN_HEADLINE_WORDS)
    letters = list(text)
    for is_upper, run in groupby(words, lambda word: word[0].isupper()):
        syllables = [word for word in run if is_syllable(word[0])]
        if is_headline or (is_upper and any(_is_shouted(word[0]) for word in syllables)):
            for word in syllables:
                letters[word.start() : word.end()] = word[0].lower()
    return "".join(letters)


def _is_label(text: str) -> bool:
    return len(text) <= _MAX_LABEL and text[-1].isalpha() and not _SENTENCE_SIGN.search(text)


def _opens_with_plain_word(text: str) -> bool:
    """Unlike a name, whose second word has a capital too."""
    first, _, rest = text.partition(" ")
    return first.istitle() and is_syllable(first.rstrip(".,;:!?")) and not rest[:1].isupper()


def _is_shouted(word: str) -> bool:
    return len(word) > 1 and not word.isascii()


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
