"""Terms with fixed translations. They reach a model as placeholders, so it cannot change them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from kovi.config.names import Lang
from kovi.errors import KoviError
from kovi.text import vietnamese
from kovi.text.normalize import normalize
from kovi.translation.particles import SUFFIXES
from kovi.translation.spans import Span

_WORD_START = re.compile(r"(?<!\w)\S")
_MAX_TERM = 200


class Glossary:
    def __init__(self, terms: Iterable[tuple[str, str]], lang: Lang) -> None:
        """`terms` are in `lang`, each with its translation. A repeated term keeps its first."""
        self._lang = lang
        self._translations: dict[str, str] = {}
        self._longest: dict[str, int] = defaultdict(int)
        for term, translation in terms:
            key = self._key(normalize(term, lang))
            translation = normalize(translation, "vi" if lang == "ko" else "ko")
            if not key or not translation:
                raise KoviError(f"the glossary has only one side of {term or translation!r}")
            if len(key) > _MAX_TERM:
                raise KoviError(f"the glossary term {term[:20]!r}… has over {_MAX_TERM} characters")
            self._translations.setdefault(key, translation)
            self._longest[key[0]] = max(self._longest[key[0]], len(key))

    @classmethod
    def read(cls, path: Path, lang: Lang) -> Self:
        """Read a table of Korean and Vietnamese terms, as a corpus is read."""
        from kovi.bitext.sources import read_source
        from kovi.config.sources import Source

        pairs = read_source(Source(path=path))
        return cls(((p.ko, p.vi) if lang == "ko" else (p.vi, p.ko) for p in pairs), lang)

    def add_terms(self, sentence: str, spans: list[Span]) -> list[Span]:
        """A sentence's spans and terms, in order. A term may cover spans, but never cuts one."""
        inside = {position for span in spans for position in range(span.start + 1, span.end)}
        terms = list(self._terms(sentence, inside))
        covered = {position for term in terms for position in range(term.start, term.end)}
        return sorted(terms + [span for span in spans if span.start not in covered])

    def _terms(self, sentence: str, forbidden: set[int]) -> Iterator[Span]:
        """The longest term at each word."""
        reached = 0
        for word in _WORD_START.finditer(sentence):
            start = word.start()
            if start < reached or start in forbidden:
                continue
            # A Korean key has no spaces, so its text may be twice as long.
            longest = 2 * self._longest.get(word[0].lower(), 0)
            for end in range(min(start + longest, len(sentence)), start, -1):
                translation = self._translations.get(self._key(sentence[start:end]))
                if translation and end not in forbidden and self._is_whole(sentence, start, end):
                    yield Span(start, end, translation, is_term=True)
                    reached = end
                    break

    def _key(self, term: str) -> str:
        # Korean compounds are written with and without spaces: 건강 보험, 건강보험.
        return term.lower().replace(" ", "") if self._lang == "ko" else term.lower()

    def _is_whole(self, sentence: str, start: int, end: int) -> bool:
        """Whether a match is a word of its own: not the 배 of 배우, nor the học of học sinh."""
        if self._lang == "ko":
            return sentence[end - 1] != " " and bool(SUFFIXES.match(sentence, end))
        if sentence[end : end + 1].isalnum():
            return False
        if " " in sentence[start:end]:
            return True
        offset = max(start - 40, 0)
        words = vietnamese.words(sentence[offset : end + 40], with_pos=False)
        return not any(w.start < edge - offset < w.end for w in words for edge in (start, end))
