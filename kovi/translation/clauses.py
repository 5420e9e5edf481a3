"""Cutting a sentence that is too long for a model, or has more spans than it has placeholders."""

import re
from collections.abc import Iterator, Sequence

from kovi.config.names import Lang
from kovi.translation.placeholders import PLACEHOLDERS
from kovi.translation.spans import Span

MAX_CHARACTERS: dict[Lang, int] = {"ko": 160, "vi": 320}

# Each matches up to the last such place, and the first that matches is taken.
_BOUNDARIES = [
    re.compile(f".*{boundary}")
    for boundary in (
        r"[;:.!?] ",
        r"(?:(?:[고며면]|지만|는데|[면어아해]서|므로|니까|으나), |, (?=(?:và|nhưng|nên|vì) ))",
        r"(?:(?:며|지만|는데|면서|므로|니까|으나) |, )",
        r"(?:(?:고|면|[어아해]서) | (?=(?:và|nhưng|nên|vì|mà|khi|nếu|để|hoặc|rằng) ))",
        r" ",
    )
]


def clauses(sentence: str, spans: Sequence[Span], lang: Lang) -> Iterator[tuple[str, list[Span]]]:
    """Parts that add up to the sentence, each with its own spans. No span is cut."""
    start = first = 0
    while start < len(sentence):
        near = spans[first : first + len(PLACEHOLDERS) + 1]
        end = _clause_end(sentence, start, near, MAX_CHARACTERS[lang])
        inside = [
            s._replace(start=s.start - start, end=s.end - start) for s in near if s.end <= end
        ]
        yield sentence[start:end], inside
        start, first = end, first + len(inside)


def _clause_end(sentence: str, start: int, spans: Sequence[Span], length: int) -> int:
    limit = start + length
    for index, span in enumerate(spans):
        if span.start < limit:
            limit = span.start if index == len(PLACEHOLDERS) else limit + span.end - span.start
    if limit >= len(sentence):
        return len(sentence)
    window = sentence[start:limit]
    for span in spans:
        if span.end <= limit:
            blank = "_" * (span.end - span.start)
            window = window[: span.start - start] + blank + window[span.end - start :]
    # Neither this clause nor the last one should be a scrap.
    shortest = len(window) // 4
    longest = min(len(window), len(sentence) - start - shortest)
    for boundary in _BOUNDARIES:
        if found := boundary.match(window, shortest, longest):
            return start + found.end()
    return limit
