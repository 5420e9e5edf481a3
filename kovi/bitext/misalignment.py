"""Finding the pairs whose sides are sound, but are not translations of each other."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kovi.bitext.evidence import Evidence, Scores
from kovi.bitext.pair import Pair

_RIVAL_WEIGHT = 0.5
_SURE = 4.0  # log-odds
# Until its pairs show otherwise, a source is taken to be like 20 pairs of which 3 are wrong.
_PRIOR_PAIRS, _PRIOR_WRONG = 20, 3


def find_misaligned(pairs: Sequence[Pair], encoder: str | None) -> list[bool]:
    """Whether each of some consecutive pairs is more likely wrong than right.

    A doubtful pair is kept in a clean source and dropped from a noisy one.
    """
    ko, vi = [pair.ko for pair in pairs], [pair.vi for pair in pairs]
    evidence = Evidence(ko, vi)
    lines = np.arange(len(pairs))
    odds = evidence.odds(lines, lines)
    # Where lines have slipped, the Vietnamese fits the Korean above or below better than its own.
    above, below = np.maximum(lines - 1, 0), np.minimum(lines + 1, len(pairs) - 1)
    rival = np.maximum(evidence.odds(above, lines), evidence.odds(below, lines))
    slip = _RIVAL_WEIGHT * np.maximum(rival - np.maximum(odds, 0), 0)
    # Embedding is hundreds of times slower, so it is spared the pairs that the lexicon is sure of.
    if encoder and len(unsure := np.flatnonzero(odds - slip < _SURE)):
        closer = Evidence([ko[line] for line in unsure], [vi[line] for line in unsure], encoder)
        odds[unsure] = closer.odds(lines[: len(unsure)], lines[: len(unsure)])
    sources = np.unique([pair.source for pair in pairs], return_inverse=True)[1]
    return (_chance_of_wrong(odds - slip, sources) > 0.5).tolist()


def _chance_of_wrong(odds: Scores, sources: NDArray[np.intp]) -> Scores:
    """Estimate each source's share of wrong pairs by EM, and use it as the prior."""
    sizes = np.bincount(sources)
    wrong = np.zeros(len(odds))
    for _ in range(30):
        share = (np.bincount(sources, wrong) + _PRIOR_WRONG) / (sizes + _PRIOR_PAIRS)
        wrong = expit(np.log(share / (1 - share))[sources] - odds)
    return wrong
