"""Whether translations keep the source's numbers, and take its homographs in the right sense.

The reference settles what is right, never a tagger, so no variant is judged by its own analysis.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kovi.config.names import Direction, Lang
from kovi.evaluation.comparison import Benchmark
from kovi.text.korean import morphemes
from kovi.text.numbers import find_numbers, spells
from kovi.text.tokens import plain_pos

_TABLE = Path(__file__).with_name("homographs.tsv")
_WORD_CLASSES = {"NNG": "N", "NNB": "N", "VV": "V", "VA": "V"}


class NumberCase(NamedTuple):
    """A number that the source writes in digits, and that the reference also gives."""

    line: int
    value: Decimal
    lang: Lang

    def is_right(self, lines: Sequence[str]) -> bool:
        text = lines[self.line]
        in_digits = any(self.value in number.readings for number in find_numbers(text, self.lang))
        return in_digits or spells(text, self.value, self.lang)


def number_cases(test: Benchmark) -> Iterator[NumberCase]:
    lang = test.direction.target
    for line, (source, reference) in enumerate(zip(test.sources, test.references, strict=True)):
        meant = {number.value for number in find_numbers(reference, lang)}
        for number in find_numbers(source, test.direction.source):
            # 5만 may be 50,000 or "only 5", and the reference says which.
            for value in number.readings & meant or {number.value}:
                case = NumberCase(line, value, lang)
                if case.is_right(test.references):
                    yield case


class Homograph:
    def __init__(self, meanings: Sequence[str]) -> None:
        """Each meaning is its Vietnamese words, divided by commas."""
        self._meanings = {word: meaning for meaning in meanings for word in meaning.split(",")}
        longest_first = sorted(self._meanings, key=len, reverse=True)
        self._words = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")

    def meanings_in(self, vietnamese: str) -> set[str]:
        return {self._meanings[word] for word in self._words.findall(vietnamese.lower())}


class HomographCase(NamedTuple):
    """A homograph in the source, whose reference has words for exactly one of its meanings."""

    line: int
    homograph: Homograph
    meaning: str

    def is_right(self, lines: Sequence[str]) -> bool:
        return self.homograph.meanings_in(lines[self.line]) == {self.meaning}

    def is_confused(self, lines: Sequence[str]) -> bool:
        """The translation has a word for another meaning. It may also have a word for none."""
        return bool(self.homograph.meanings_in(lines[self.line]) - {self.meaning})


def homograph_cases(test: Benchmark) -> Iterator[HomographCase]:
    """Only Korean sources have any: a model that writes Korean has no sense to choose."""
    if test.direction is not Direction.KO_VI:
        return
    for line, tokens in enumerate(morphemes(test.sources)):
        words = dict.fromkeys((t.form, _WORD_CLASSES.get(plain_pos(t.pos), "")) for t in tokens)
        for homograph in filter(None, map(homographs().get, words)):
            meanings = homograph.meanings_in(test.references[line])
            if len(meanings) == 1:
                yield HomographCase(line, homograph, *meanings)


@cache
def homographs() -> dict[tuple[str, str], Homograph]:
    """By form and word class."""
    lines = _TABLE.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {(form, word_class): Homograph(meanings) for form, word_class, *meanings in rows}
