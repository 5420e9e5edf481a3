"""All phrase pairs that are consistent with an alignment, with their scores (Koehn et al., 2003).

A *span* is one place where a phrase could stand, as the number `MAX * start + length - 1`, where
`start` is an index into the corpus's words.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

from kovi.config.phrases import MAX_PHRASE_TOKENS as MAX
from kovi.phrases.alignment import Alignment
from kovi.phrases.sentences import Floats, Ints, Sentences
from kovi.phrases.significance import significance


def number_spans(ids: Ints) -> Ints:
    """For each span, a number that it shares with the spans of the same words."""
    numbers = np.zeros((len(ids), MAX), np.int32)
    numbers[:, 0], base = ids, int(ids.max()) + 1
    for extra in range(1, min(MAX, len(ids))):
        keys = numbers[:-extra, extra - 1].astype(np.int64) * base + ids[extra:]
        shorter = numbers[:, extra - 1].max() + 1
        numbers[:-extra, extra] = shorter + pa.array(keys).dictionary_encode().indices.to_numpy()
    return numbers.ravel()


def span_bounds(spans: Ints) -> tuple[Ints, Ints]:
    return spans // MAX, spans // MAX + spans % MAX + 1


class _Found(NamedTuple):
    """One side of every extracted instance of a pair."""

    spans: Ints
    phrase_at: Ints
    log_weights: Floats
    """The running sum, over the corpus, of each word's log lexical weight."""


def extract(alignment: Alignment, ko_words: list[str], vi_words: list[str]) -> pa.Table:
    """One row for each distinct pair. `ko_span` and `vi_span` give its best-aligned instance."""
    ko, vi, ko_ends, vi_ends = alignment
    ko_spans, vi_spans = _consistent_spans(alignment)
    ko_found = _Found(ko_spans, number_spans(ko.ids), _log_weights(ko, ko_ends, vi, vi_ends))
    vi_found = _Found(vi_spans, number_spans(vi.ids), _log_weights(vi, vi_ends, ko, ko_ends))
    keys = ko_found.phrase_at[ko_spans].astype(np.int64) << 32 | vi_found.phrase_at[vi_spans]
    order = np.argsort(keys, kind="stable")
    sentence_at = np.repeat(np.arange(len(ko.bounds) - 1, dtype=np.int32), np.diff(ko.bounds))
    best, count, together, lex_ko, lex_vi = _tally(keys, order, ko_found, vi_found, sentence_at)
    del keys, order

    columns, apart = {}, []
    for lang, side, found, words in (
        ("ko", ko, ko_found, ko_words),
        ("vi", vi, vi_found, vi_words),
    ):
        spans = found.spans[best]
        phrases = found.phrase_at[spans]
        columns[lang] = _notation(spans, phrases, side.ids, words)
        columns[f"{lang}_count"] = np.bincount(phrases, count).astype(np.int32)[phrases]
        columns[f"{lang}_span"] = spans
        apart.append(_sentence_counts(side.bounds, found.phrase_at)[phrases])
    return pa.table(
        {
            "p_vi": np.divide(count, columns["ko_count"], dtype=np.float32),
            "lex_vi": lex_vi,
            "p_ko": np.divide(count, columns["vi_count"], dtype=np.float32),
            "lex_ko": lex_ko,
            "count": count,
            "links": _links(ko_ends, vi_ends, columns["ko_span"], columns["vi_span"]),
            "significance": significance(together, *apart, np.count_nonzero(np.diff(ko.bounds))),
            **columns,
        }
    )


@njit(cache=True)
def _consistent_spans(alignment: Alignment) -> tuple[Ints, Ints]:
    """Pairs of spans that hold a link, and that no link leaves."""
    ko, vi, ko_ends, vi_ends = alignment
    first_vi, last_vi = _reach(len(ko.ids), ko_ends, vi_ends)
    first_ko, last_ko = _reach(len(vi.ids), vi_ends, ko_ends)
    ko_spans, vi_spans = [np.int32(0)][:0], [np.int32(0)][:0]
    for n in range(len(ko.bounds) - 1):
        for start in range(ko.bounds[n], ko.bounds[n + 1]):
            for end in range(start + 1, min(start + MAX, ko.bounds[n + 1]) + 1):
                low, high = first_vi[start:end].min(), last_vi[start:end].max() + 1
                if not 0 < high - low <= MAX:
                    continue
                if first_ko[low:high].min() < start or last_ko[low:high].max() >= end:
                    continue
                # The Vietnamese side may take in the unaligned words around it.
                for left in range(low, max(high - MAX, vi.bounds[n]) - 1, -1):
                    if left < low and last_ko[left] >= 0:
                        break
                    for right in range(high, min(left + MAX, vi.bounds[n + 1]) + 1):
                        if right > high and last_ko[right - 1] >= 0:
                            break
                        ko_spans.append(np.int32(MAX * start + end - start - 1))
                        vi_spans.append(np.int32(MAX * left + right - left - 1))
    return np.array(ko_spans), np.array(vi_spans)


@njit(cache=True)
def _reach(size: int, ends: Ints, other_ends: Ints) -> tuple[Ints, Ints]:
    """Each word's first and last partner. For a word with none, the first is after the last."""
    first, last = np.full(size, np.iinfo(np.int32).max), np.full(size, -1)
    for link, end in enumerate(ends):
        first[end], last[end] = min(first[end], other_ends[link]), max(last[end], other_ends[link])
    return first, last


def _log_weights(side: Sentences, ends: Ints, given: Sentences, given_ends: Ints) -> Floats:
    """A word's weight is its mean probability given its partners, or given no word if it has none.

    A consistent phrase holds all its words' partners, so its lexical weight is their product.
    """
    partners = given.ids[given_ends].astype(np.int64)
    _, pair, counts = np.unique(
        partners << 32 | side.ids[ends], return_inverse=True, return_counts=True
    )
    given_alone = np.delete(given.ids, given_ends)
    totals = np.bincount(np.append(partners, given_alone))
    degree = np.bincount(ends, minlength=len(side.ids))
    summed = np.bincount(ends, counts[pair] / totals[partners], len(degree))
    weights = summed / np.maximum(degree, 1)
    alone = side.ids[degree == 0]
    weights[degree == 0] = np.bincount(alone)[alone] / len(alone)
    return np.append(0, np.cumsum(np.log(weights)))


@njit(cache=True)
def _tally(
    keys: Ints, order: Ints, ko: _Found, vi: _Found, sentence_at: Ints
) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """For each distinct key: its best instance, its instances, its sentences and its weights."""
    size = np.count_nonzero(np.diff(keys[order])) + min(len(keys), 1)
    best = np.empty(size, np.int64)
    count, together = np.zeros(size, np.int32), np.zeros(size, np.int32)
    lex_ko, lex_vi = np.zeros(size, np.float32), np.zeros(size, np.float32)
    row, key, sentence, highest = -1, -1, -1, 0.0
    for instance in order:
        if keys[instance] != key:
            row, key, sentence, highest = row + 1, keys[instance], -1, -1.0
        count[row] += 1
        together[row] += sentence_at[ko.spans[instance] // MAX] != sentence
        sentence = sentence_at[ko.spans[instance] // MAX]
        of_ko, of_vi = _weight(ko, instance), _weight(vi, instance)
        lex_ko[row], lex_vi[row] = max(lex_ko[row], of_ko), max(lex_vi[row], of_vi)
        if of_ko * of_vi > highest:
            best[row], highest = instance, of_ko * of_vi
    return best, count, together, lex_ko, lex_vi


@njit(cache=True, inline="always")
def _weight(found: _Found, instance: int) -> float:
    start, extra = divmod(found.spans[instance], MAX)
    return np.exp(found.log_weights[start + extra + 1] - found.log_weights[start])


@njit(cache=True)
def _sentence_counts(bounds: Ints, phrase_at: Ints) -> Ints:
    """In how many sentences each phrase stands."""
    counts = np.zeros(phrase_at.max() + 1, np.int32)
    latest = np.full_like(counts, -1)
    for n in range(len(bounds) - 1):
        for start in range(bounds[n], bounds[n + 1]):
            for phrase in phrase_at[MAX * start : MAX * start + min(MAX, bounds[n + 1] - start)]:
                counts[phrase] += latest[phrase] != n
                latest[phrase] = n
    return counts


@njit(cache=True)
def _links(ko_ends: Ints, vi_ends: Ints, ko_spans: Ints, vi_spans: Ints) -> Ints:
    """Bit `MAX * i + j` is set where a pair's Korean word `i` is linked to its other word `j`."""
    bits = np.zeros(len(ko_spans), np.int32)
    for row, span in enumerate(ko_spans):
        start, extra = divmod(span, MAX)
        link = np.searchsorted(ko_ends, start)
        while link < len(ko_ends) and ko_ends[link] <= start + extra:
            bits[row] |= 1 << MAX * (ko_ends[link] - start) + vi_ends[link] - vi_spans[row] // MAX
            link += 1
    return bits


def _notation(spans: Ints, phrases: Ints, ids: Ints, words: list[str]) -> pa.DictionaryArray:
    """The words of each span, joined by spaces."""
    _, first, rows = np.unique(phrases, return_index=True, return_inverse=True)
    starts, ends = span_bounds(spans[first])
    places = starts[:, None] + np.arange(MAX)
    tokens = pa.array(words).take(ids[places[places < ends[:, None]]])
    lists = pa.ListArray.from_arrays(np.append(0, np.cumsum(ends - starts)), tokens)
    return pa.DictionaryArray.from_arrays(rows.astype(np.int32), pc.binary_join(lists, " "))
