"""Removing the pairs that a corpus gives no good reason to believe, and what that costs."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kovi.config.phrases import DEFAULT_TOP, MAX_PHRASE_TOKENS
from kovi.console import progress_bar
from kovi.phrases.corpus import Corpus
from kovi.phrases.encoder import Encoder
from kovi.phrases.sentences import Flags, Floats

# Just above the score of two phrases seen once, together: Johnson et al.'s alpha + epsilon.
MIN_SIGNIFICANCE = 0.01
_ENCODER_ROWS = 20_000


def prune(pairs: pa.Table) -> pa.Table:
    """Keep the significant pairs, and each single word's best translations.

    No test can pass a word seen once, yet no shorter phrase can stand in for it.
    """
    kept = pairs["significance"].to_numpy() > MIN_SIGNIFICANCE
    for source, target in (("ko", "vi"), ("vi", "ko")):
        phrases = pairs[source].combine_chunks()
        is_word = pc.invert(pc.match_substring(phrases.dictionary, " ")).take(phrases.indices)
        rows = np.flatnonzero(is_word)
        kept[rows[_among_best(pairs.take(rows), source, target)]] = True
    return pairs.filter(kept)


def _among_best(pairs: pa.Table, source: str, target: str) -> Flags:
    """Whether each row is one of its source's best: by probability, then by lexical weight."""
    phrases = pairs[source].combine_chunks().dictionary_encode().indices.to_numpy()
    order = np.lexsort((-pairs[f"lex_{target}"].to_numpy(), -pairs["count"].to_numpy(), phrases))
    best = np.empty(len(order), np.bool_)
    best[order] = np.arange(len(order)) - phrases[order].searchsorted(phrases[order]) < DEFAULT_TOP
    return best


def similarities(table: pa.Table, encoder: Encoder) -> Floats:
    """The cosine of each row's two texts."""
    cosines = [np.zeros(0, np.float32)]
    with progress_bar() as bar:
        for rows in bar.track(table.to_batches(_ENCODER_ROWS), description="Comparing meanings"):
            cosines.append(
                encoder.similarity(rows["ko_text"].to_pylist(), rows["vi_text"].to_pylist())
            )
    return np.concatenate(cosines)


def coverage(full: pa.Table, pruned: pa.Table, held_out: Corpus) -> tuple[float, float]:
    """The share of reference words that `full` can produce, and of those that `pruned` can."""
    before, after = _producible(full, held_out), _producible(pruned, held_out)
    return before.sum() / max(len(before), 1), (before & after).sum() / max(before.sum(), 1)


def _producible(table: pa.Table, held_out: Corpus) -> Flags:
    """Whether each Vietnamese word is in a best translation of a phrase of its Korean sentence."""
    sentences = [
        {
            " ".join(words[start : start + length])
            for start in range(len(words))
            for length in range(1, MAX_PHRASE_TOKENS + 1)
        }
        for words in held_out.ko.lines()
    ]
    rows = table.filter(pc.is_in(table["ko"], pa.array(set().union(*sentences), pa.string())))
    rows = rows.filter(_among_best(rows, "ko", "vi"))
    offered = defaultdict(set)
    for ko, vi in zip(rows["ko"].to_pylist(), rows["vi"].to_pylist(), strict=True):
        offered[ko].update(vi.split())
    found = []
    for phrases, reference in zip(sentences, held_out.vi.lines(), strict=True):
        words = set().union(*(offered[phrase] for phrase in phrases))
        found += [word in words for word in reference if any(map(str.isalnum, word))]
    return np.array(found, np.bool_)
