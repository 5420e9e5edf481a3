"""Placeholders in training pairs, so that a model learns to carry them and to write around them."""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np

from kovi.phrases.lexicon import Lexicon
from kovi.translation.placeholders import PLACEHOLDER, PLACEHOLDERS, mask
from kovi.translation.spans import Span, find_spans

Twins = tuple[Span, Span]
"""One thing, on the Korean and on the Vietnamese side."""

# The rest keep their digits and Latin letters, which a model scored without masking has to read.
_SHARED_RATE = 0.75
_WORD_RATE = 0.1
_NUMERAL_RATE = 0.3
_MAX_WORDS = 3

_NOUN = re.compile(r"(?<!\S)([가-힣]{2,6}?)(?:[을를의에과와이가은]|에서|에게|이나|으?로)(?!\S)")
_SYLLABLES = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)*")
_LONGEST_TERM = 3
# A longer phrase always gathers a little more evidence, so each syllable has to earn its place.
_SYLLABLE_COST = 5
_MIN_EVIDENCE = 14
# A corpus with few digits still spells out numbers, which show a placeholder before a counter.
_NUMERALS = {"두": "hai", "세": "ba", "네": "bốn", "여섯": "sáu", "일곱": "bảy", "여덟": "tám"}
_NUMERAL = re.compile(rf"(?<!\S)({'|'.join(_NUMERALS)}) (?=[가-힣])")


def with_placeholders(rows: Sequence[tuple[str, str]], seed: int) -> list[tuple[str, str]]:
    """Mask, in normalised (Korean, Vietnamese) pairs, most shared spans and a few words."""
    # Each chunk of a corpus draws differently, under one seed.
    rng = random.Random(f"{seed} {rows[0][0] if rows else ''}")
    return [_teach(ko, vi, rng) for ko, vi in rows]


def _teach(ko: str, vi: str, rng: random.Random) -> tuple[str, str]:
    if PLACEHOLDER.search(ko + vi):
        return ko, vi
    found = list(_shared_spans(ko, vi)) if rng.random() < _SHARED_RATE else []
    if rng.random() < _NUMERAL_RATE:
        found += _numerals(ko, vi)
    if rng.random() < _WORD_RATE:
        nouns = list(_aligned_nouns(ko, vi))
        found += rng.sample(nouns, min(len(nouns), _MAX_WORDS))
    twins = sorted(_disjoint(found)[: len(PLACEHOLDERS)])
    if not twins:
        return ko, vi
    # Translation names spans in order. Starting elsewhere now and then teaches the later names.
    first = rng.randrange(len(PLACEHOLDERS)) if rng.random() < 0.7 else 0
    names = (PLACEHOLDERS * 2)[first : first + len(twins)]
    vi_spans, vi_names = zip(*sorted(zip([vi for _, vi in twins], names, strict=True)), strict=True)
    return mask(ko, [ko for ko, _ in twins], names), mask(vi, vi_spans, vi_names)


def _shared_spans(ko: str, vi: str) -> Iterator[Twins]:
    ko_spans = find_spans(ko, "ko")
    vi_spans = find_spans(vi, "vi") if ko_spans else []
    for span in ko_spans:
        written = ko[span.start : span.end]
        same = [s for s in vi_spans if s.output == written or vi[s.start : s.end] == span.output]
        if same:
            vi_spans.remove(same[0])
            yield span, same[0]
        elif written[0].isalpha() and (name := _only(span.output, vi)):
            yield span, name


def _numerals(ko: str, vi: str) -> Iterator[Twins]:
    for numeral in _NUMERAL.finditer(ko):
        if twin := _only(_NUMERALS[numeral[1]], vi):
            yield Span(*numeral.span(1), ""), twin


def _aligned_nouns(ko: str, vi: str) -> Iterator[Twins]:
    nouns = [noun for noun in _NOUN.finditer(ko) if ko.count(noun[1]) == 1]
    phrases = [
        " ".join(syllables[start : start + length])
        for syllables in map(str.split, _SYLLABLES.findall(vi))
        for length in range(1, _LONGEST_TERM + 1)
        for start in range(len(syllables) - length + 1)
    ]
    if not nouns or not phrases:
        return
    matcher = Lexicon.load().encode([noun[1] for noun in nouns], phrases)
    evidence = matcher.match(np.arange(len(nouns))[:, None], np.arange(len(phrases))).evidence
    evidence -= _SYLLABLE_COST * np.array([phrase.count(" ") + 1 for phrase in phrases])
    for noun, row in zip(nouns, evidence, strict=True):
        if row.max() >= _MIN_EVIDENCE and (twin := _only(phrases[row.argmax()], vi)):
            yield Span(*noun.span(1), ""), twin


def _only(phrase: str, text: str) -> Span | None:
    """Where a phrase stands, if it does so once and as whole words."""
    start = text.find(phrase)
    end = start + len(phrase)
    if (
        text.count(phrase) != 1
        or text[start - 1 : start].isalnum()
        or text[end : end + 1].isalnum()
    ):
        return None
    return Span(start, end, "")


def _disjoint(found: list[Twins]) -> list[Twins]:
    kept: list[Twins] = []
    for twins in found:
        sides = (side for other in kept for side in zip(twins, other, strict=True))
        if all(new.end <= old.start or old.end <= new.start for new, old in sides):
            kept.append(twins)
    return kept
