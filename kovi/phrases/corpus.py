"""A parallel corpus, analysed and numbered for word alignment."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from kovi.config.names import LANGS, Lang, Variant
from kovi.config.phrases import MAX_PAIRS, MAX_SENTENCE_TOKENS
from kovi.console import progress_bar
from kovi.errors import KoviError
from kovi.phrases.alignment import Alignment, align
from kovi.phrases.sentences import Flags, Sentences, number
from kovi.text.analysis import analyze_lines
from kovi.text.normalize import normalize
from kovi.text.parallel import map_chunks, stop_workers
from kovi.text.tokens import Token, render

# No sentence within the limit on tokens is this long, so a longer one need not be analysed.
_MAX_CHARACTERS = 30 * MAX_SENTENCE_TOKENS

_Numbered = tuple[Sentences, list[Token]]


class Side(NamedTuple):
    """One language's sentences, numbered twice: as they are aligned and as they are written."""

    lang: Lang
    words: Sentences
    vocabulary: list[str]
    """Words in the variant's notation and in lower case: 배_02, học_sinh."""
    spellings: Sentences
    tokens: list[Token]

    def stops(self) -> Flags:
        """Which sentences end in a full stop, a question mark or an exclamation mark."""
        is_stop = np.array([token.form in (".", "?", "!") for token in self.tokens])
        ids, bounds = self.spellings
        return is_stop[ids[bounds[1:] - 1]] & (np.diff(bounds) > 1)

    def lines(self) -> Iterator[list[str]]:
        for start, end in pairwise(self.words.bounds):
            yield [self.vocabulary[word] for word in self.words.ids[start:end]]


class Corpus(NamedTuple):
    """A pair with an empty or overlong side keeps its place, as two empty sentences."""

    ko: Side
    vi: Side
    variant: Variant

    @property
    def size(self) -> int:
        return int(np.count_nonzero(np.diff(self.ko.words.bounds)))

    @property
    def skipped(self) -> int:
        return len(self.ko.words.bounds) - 1 - self.size

    def align(self) -> Alignment:
        return align(self.ko.words, self.vi.words, self.ko.stops() & self.vi.stops())


def analyze_corpus(pairs: Iterable[tuple[str, str]], variant: Variant) -> Corpus:
    listed = list(islice(pairs, MAX_PAIRS + 1))
    if len(listed) > MAX_PAIRS:
        raise KoviError(f"a phrase table takes at most {MAX_PAIRS:,} pairs; give it a sample")
    parts = []
    with progress_bar() as bar:
        task = bar.add_task("Analysing", total=len(listed))
        for ko, vi in map_chunks(partial(_analyze, variant=variant), listed, size=2000):
            parts.append((ko, vi))
            bar.advance(task, len(ko[0].bounds) - 1)
    stop_workers()  # Alignment needs the memory.
    if not any(tokens for (_, tokens), _ in parts):
        raise KoviError(
            "the corpus has no pair of a Korean and a Vietnamese sentence"
            f" of 1 to {MAX_SENTENCE_TOKENS} tokens"
        )
    ko_parts, vi_parts = zip(*parts, strict=True)
    return Corpus(_side("ko", ko_parts, variant), _side("vi", vi_parts, variant), variant)


def _analyze(pairs: list[tuple[str, str]], variant: Variant) -> tuple[_Numbered, _Numbered]:
    ko, vi = (
        analyze_lines(
            [normalize(line, lang) if len(line) <= _MAX_CHARACTERS else "" for line in lines],
            lang,
            variant,
        )
        for lang, lines in zip(LANGS, zip(*pairs, strict=True), strict=True)
    )
    for sides in zip(ko, vi, strict=True):
        if not all(0 < len(side) <= MAX_SENTENCE_TOKENS for side in sides):
            for side in sides:
                side.clear()
    return _number(ko), _number(vi)


def _number(sentences: list[list[Token]]) -> _Numbered:
    """Number tokens without their spans, so that a worker sends back each distinct one once."""
    ids, keys = number(
        ((token.form, token.pos, token.space, token.sense, token.fuses) for token in sentence)
        for sentence in sentences
    )
    return ids, [
        Token(form, pos, space, sense=sense, fuses=fuses) for form, pos, space, sense, fuses in keys
    ]


def _side(lang: Lang, parts: Sequence[_Numbered], variant: Variant) -> Side:
    renumbered, tokens = number(part_tokens for _, part_tokens in parts)
    starts = renumbered.bounds[:-1]
    ids = np.concatenate(
        [renumbered.ids[start + part.ids] for start, (part, _) in zip(starts, parts, strict=True)]
    )
    bounds = np.cumsum(np.concatenate([[0], *(np.diff(part.bounds) for part, _ in parts)]))
    spellings = Sentences(ids, bounds)
    words, vocabulary = number(
        [[render([token._replace(form=token.form.lower())], variant) for token in tokens]]
    )
    return Side(
        lang,
        Sentences(words.ids[ids], bounds),
        vocabulary,
        spellings,
        _usual_case(tokens, spellings),
    )


def _usual_case(tokens: list[Token], spellings: Sentences) -> list[Token]:
    """Give each word the capitals that it mostly has inside a sentence."""
    inside = np.delete(spellings.ids, spellings.bounds[:-1][np.diff(spellings.bounds) > 0])
    votes: Counter[str] = Counter()
    for token, count in zip(tokens, np.bincount(inside, minlength=len(tokens)), strict=True):
        votes[token.form] += count
        # Of a word seen only at the start, the first capital alone says nothing.
        if not count and token.form[1:] == token.form[1:].lower():
            votes[token.form.lower()] = max(votes[token.form.lower()], 1)
    usual = {form.lower(): form for form, _ in reversed(votes.most_common())}
    return [token._replace(form=usual[token.form.lower()]) for token in tokens]
