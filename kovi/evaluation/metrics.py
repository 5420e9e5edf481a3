"""BLEU, chrF++, TER and DLRATIO, each as counts per line and a score from their sum.

Counting is the slow part and is done once. Resamples and subsets only add counts up.
"""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from sacrebleu.metrics.base import Metric as SacreMetric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from kovi.config.names import Lang
from kovi.errors import KoviError
from kovi.evaluation.ter import CompiledTER

Counts = NDArray[np.float64]
"""[output, line, statistic]"""

TITLES = {"bleu": "BLEU", "chrf": "chrF++", "ter": "TER", "dlratio": "DLRATIO"}
LOWER_IS_BETTER = {"ter", "dlratio"}
MAX_CHARACTERS = 10_000
"""The longest line that is scored. The edit distances take quadratic time."""


class Metric(Protocol):
    signature: str

    def count(self, reference: str, hypotheses: Sequence[str]) -> Sequence[Sequence[float]]:
        """The statistics of each translation of one line."""

    def score(self, totals: Sequence[float]) -> float: ...


class Sacre:
    """A sacreBLEU metric, through the per-line methods that its own significance tests use."""

    def __init__(self, metric: SacreMetric) -> None:
        self._metric = metric
        metric.num_refs = 1
        self.signature = str(metric.get_signature())

    def count(self, reference: str, hypotheses: Sequence[str]) -> Sequence[Sequence[float]]:
        metric = self._metric
        (known,) = metric._cache_references([[reference]])
        counted = {
            text: metric._compute_segment_statistics(metric._preprocess_segment(text), known)
            for text in set(hypotheses)
        }
        return [counted[text] for text in hypotheses]

    def score(self, totals: Sequence[float]) -> float:
        return self._metric._compute_score_from_stats(list(totals)).score


class DLRatio:
    """Damerau-Levenshtein edits, as optimal string alignment, per 100 reference characters."""

    signature = "nrefs:1|case:mixed|distance:osa|unit:nfc-character"

    def count(self, reference: str, hypotheses: Sequence[str]) -> Sequence[Sequence[float]]:
        return [(OSA.distance(text, reference), len(reference)) for text in hypotheses]

    def score(self, totals: Sequence[float]) -> float:
        edits, length = totals
        return 100 * edits / length if length else 100.0 * bool(edits)


@cache  # Each MeCab tokeniser keeps memory maps that are never released.
def metrics_for(lang: Lang) -> dict[str, Metric]:
    return {
        "bleu": Sacre(BLEU(tokenize="ko-mecab" if lang == "ko" else "13a")),
        "chrf": Sacre(CHRF(word_order=2)),
        "ter": Sacre(CompiledTER()),
        "dlratio": DLRatio(),
    }


def count(metric: Metric, references: Sequence[str], outputs: Sequence[Sequence[str]]) -> Counts:
    """Count several systems' outputs against the same references. All are normalised."""
    if not any(references):
        raise KoviError("there are no references to score against")
    for output in outputs:
        if len(output) != len(references):
            raise KoviError(f"{len(output):,} translations for {len(references):,} references")
    lines = zip(references, *outputs, strict=True)
    counts = [metric.count(reference, hypotheses) for reference, *hypotheses in lines]
    return np.array(counts, np.float64).swapaxes(0, 1)


def scores(metric: Metric, counts: Counts) -> list[float]:
    """Each output's score over all the lines of `counts`."""
    return [metric.score(totals) for totals in counts.sum(1).tolist()]
