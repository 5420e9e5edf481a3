"""A text as the sentences that a model sees, and the layout and spans that it does not."""

import re
from collections.abc import Callable, Container, Iterator
from itertools import pairwise
from typing import NamedTuple

from kovi.config.names import Lang
from kovi.errors import KoviError
from kovi.files import MAX_LINE
from kovi.text.normalize import normalize
from kovi.text.sentences import completes_previous, split_sentences
from kovi.text.spelling import is_syllable
from kovi.translation.clauses import clauses
from kovi.translation.glossary import Glossary
from kovi.translation.markup import ORNAMENT, Markup, hold_markup
from kovi.translation.placeholders import mask
from kovi.translation.sentence import Sentence, without_emphatic_capitals
from kovi.translation.spans import find_spans

_GAP = rf"[\s{ORNAMENT}]"
# Line ends and column gaps, and the ornaments after a sentence.
_LAYOUT = re.compile(
    rf"((?={_GAP})(?<!{_GAP})(?:(?={_GAP}*?(?:[\t-\r\x85\u2028\u2029]| {{3}}|\Z))"
    rf"|(?<=[.!?])(?=\s*+[{ORNAMENT}])){_GAP}++)"
)
_LIST_MARK = (
    r"(?:[+>o]|#+|\[[ xX]\])\s|[-–—](?!\d)|[·ㆍ]|\d\d?[.)](?=[^\W\d])"
    r"|\(?(?:\d{1,3}(?:\.\d\d?)*|[A-Za-zđ가나다라마바사아자차카타파하]|[IVX]{2,5})[.)]\s"
)
_LEAD = re.compile(f"(?:{_GAP}|{_LIST_MARK})*+")
_AFTER_STOP = re.compile(r"(?:[.!?] |[\t\n])\s*+(.)")
_WORD = re.compile(r"[^\W\d_]+")
_HANGUL = re.compile("[가-힣]+")
_ACCENTED_WORD = re.compile(r"\b[a-z]*+[à-ưạ-ỹ]")


class Draft(NamedTuple):
    parts: list[str | Sentence]
    held: dict[str, tuple[Markup, "Draft"]]

    def sentences(self) -> Iterator[Sentence]:
        yield from (part for part in self.parts if isinstance(part, Sentence))
        for _, inner in self.held.values():
            yield from inner.sentences()

    def render(self, output: Callable[[str], str]) -> str:
        """The whole translation, given the model's output for each masked sentence."""
        held = {
            ord(character): markup.opener + inner.render(output) + markup.closer
            for character, (markup, inner) in self.held.items()
        }
        return "".join(
            part.translate(held)
            if isinstance(part, str)
            else part.finish(output(part.masked), held)
            for part in self.parts
        )


class Drafter(NamedTuple):
    lang: Lang
    glossary: Glossary | None = None
    known_words: Container[str] = ()
    """Foreign words, in lower case, that the model has learnt to translate: seoul, video."""

    def draft(self, text: str, continues: bool = False) -> Draft:
        if len(text) > MAX_LINE:
            raise KoviError(f"a text has over {MAX_LINE:,} characters; break it up")
        text, markups = hold_markup(text)
        parts: list[str | Sentence] = []
        for index, piece in enumerate(_LAYOUT.split(text)):
            parts += [piece] if index % 2 or not piece else self._passage(piece, continues)
        openers = {*text[: _lead(text) + 1], *_AFTER_STOP.findall(text)} if markups else set()
        held = {
            character: (markup, self.draft(markup.inner, continues or character not in openers))
            for character, markup in markups.items()
        }
        return Draft(parts, held)

    def _passage(self, text: str, continues: bool) -> list[str | Sentence]:
        lead = _lead(text)
        sentences = _standing_alone(split_sentences(normalize(text[lead:], self.lang), self.lang))
        wanted = [self._is_source_language(sentence) for sentence in sentences]
        if not any(wanted):
            return [text]
        parts: list[str | Sentence] = [text[:lead]]
        for index, sentence in enumerate(sentences):
            parts.append(" " if index else "")
            parts += (
                self._clauses(sentence, continues and not index) if wanted[index] else [sentence]
            )
        return parts

    def _is_source_language(self, sentence: str) -> bool:
        # Each language quotes the other. Names do not count, so only words in lower case do.
        if korean := len(_HANGUL.findall(sentence)):
            vietnamese = len(_ACCENTED_WORD.findall(sentence))
            return korean >= vietnamese if self.lang == "ko" else vietnamese >= korean
        if self.lang == "ko":
            return False
        words = _WORD.findall(sentence)
        if any(not word.isascii() and is_syllable(word) for word in words):
            return True
        return 4 * sum(map(is_syllable, words)) > 3 * len(words)

    def _clauses(self, sentence: str, continues: bool) -> Iterator[str | Sentence]:
        if self.lang == "vi":
            sentence = without_emphatic_capitals(sentence)
        spans = [span for span in find_spans(sentence, self.lang) if not self._knows(span.output)]
        if self.glossary:
            spans = self.glossary.add_terms(sentence, spans)
        for index, (clause, inside) in enumerate(clauses(sentence, spans, self.lang)):
            yield " " if index else ""
            yield Sentence.of(mask(clause.rstrip(), inside), inside, continues or index > 0)

    def _knows(self, word: str) -> bool:
        return word[1:].islower() and word.lower() in self.known_words


def _standing_alone(sentences: list[str]) -> list[str]:
    """Join what cleaning leaves joined, since a model has never seen it apart."""
    starts = [i for i, sentence in enumerate(sentences) if not (i and completes_previous(sentence))]
    return [" ".join(sentences[start:end]) for start, end in pairwise([*starts, len(sentences)])]


def _lead(text: str) -> int:
    """The length of the indent and the list marks."""
    lead = _LEAD.match(text)
    assert lead
    return lead.end()
