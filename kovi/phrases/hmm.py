"""The HMM alignment model (Vogel et al., 1996), trained by agreement (Liang et al., 2006).

Korean puts heads last and Vietnamese first, so a prior that favours the diagonal misleads. The HMM
learns which jumps are likely instead. Its two directions count only the links that both believe.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from kovi.phrases.model1 import (
    NULL_PRIOR,
    Emissions,
    Grid,
    estimate,
    no_counts,
    sentence_grid,
    train_model1,
)
from kovi.phrases.sentences import Floats, Ints

_MODEL1_ITERATIONS = 5
_ITERATIONS = 4


class Hmm(NamedTuple):
    """One direction's probabilities, or their expected counts."""

    emissions: Emissions
    jumps: Floats
    """By distance, with a jump of zero in the middle."""


def train_hmm(grid: Grid) -> tuple[Hmm, Hmm]:
    """The model that emits Korean words, and the one that emits Vietnamese."""
    longest = max(np.diff(side.bounds).max() for side in (grid.ko, grid.vi))
    ko_counts, vi_counts = (
        Hmm(counts, np.zeros(2 * longest + 1)) for counts in train_model1(grid, _MODEL1_ITERATIONS)
    )
    for _ in range(_ITERATIONS):
        ko, vi = _estimate(ko_counts, grid.pair_vi), _estimate(vi_counts, grid.pair_ko)
        ko_counts, vi_counts = (Hmm(zeros, np.zeros_like(ko.jumps)) for zeros in no_counts(grid))
        _expect(grid, ko, vi, ko_counts, vi_counts)
    return _estimate(ko_counts, grid.pair_vi), _estimate(vi_counts, grid.pair_ko)


def _estimate(counts: Hmm, given: Ints) -> Hmm:
    return Hmm(estimate(counts.emissions, given), counts.jumps + 1)


@njit(cache=True)
def _expect(grid: Grid, ko: Hmm, vi: Hmm, ko_counts: Hmm, vi_counts: Hmm) -> None:
    for n in range(len(grid.cells.bounds) - 1):
        ko_words, vi_words, cells = sentence_grid(grid, n)
        ko_links = _posteriors(ko_words, cells, ko, ko_counts.jumps)
        vi_links = _posteriors(vi_words, cells.T.copy(), vi, vi_counts.jumps)
        for row, word in enumerate(ko_words):
            ko_counts.emissions.null[word] += ko_links[row, -1]
            for column in range(len(vi_words)):
                agreed = ko_links[row, column] * vi_links[column, row]
                ko_counts.emissions.pairs[cells[row, column]] += agreed
                vi_counts.emissions.pairs[cells[row, column]] += agreed
        for column, word in enumerate(vi_words):
            vi_counts.emissions.null[word] += vi_links[column, -1]


@njit(cache=True)
def best_partners(grid: Grid, ko: Hmm, vi: Hmm) -> tuple[Ints, Ints]:
    """For each Korean word, and each Vietnamese, its likeliest partner's place, or -1 for none."""
    of_ko, of_vi = np.empty_like(grid.ko.ids), np.empty_like(grid.vi.ids)
    unused = np.zeros_like(ko.jumps)
    for n in range(len(grid.cells.bounds) - 1):
        ko_words, vi_words, cells = sentence_grid(grid, n)
        _choose(_posteriors(ko_words, cells, ko, unused), of_ko[grid.ko.bounds[n] :])
        _choose(_posteriors(vi_words, cells.T.copy(), vi, unused), of_vi[grid.vi.bounds[n] :])
    return of_ko, of_vi


@njit(cache=True)
def _choose(posteriors: Floats, partners: Ints) -> None:
    for row, chances in enumerate(posteriors):
        best = chances.argmax()
        partners[row] = best if best < len(chances) - 1 else -1


@njit(cache=True, fastmath=True)
def _posteriors(words: Ints, cells: Ints, model: Hmm, jump_counts: Floats) -> Floats:
    """Forward-backward: for each word, the chance of each partner and, last, of none.

    A word with no partner leaves the position where it was. Adds the expected jumps to the counts.
    """
    length, places = cells.shape
    posteriors = np.zeros((length, places + 1))
    if not places:
        posteriors[:] = 1
        return posteriors
    moves, middle = _moves(model.jumps, places), len(model.jumps) // 2
    emitted, skipped = np.empty((length, places)), np.empty(length)
    forward = np.full((length + 1, places), 1 / places)
    for row in range(length):
        arrived = posteriors[row, :places]
        for start in range(places):
            for place in range(places):
                arrived[place] += forward[row, start] * moves[start, place]
        total = null = NULL_PRIOR * model.emissions.null[words[row]]
        for place in range(places):
            emitted[row, place] = model.emissions.pairs[cells[row, place]]
            total += arrived[place] * emitted[row, place]
        skipped[row] = null / total
        for place in range(places):
            emitted[row, place] /= total
            arrived[place] *= emitted[row, place]
            forward[row + 1, place] = arrived[place] + skipped[row] * forward[row, place]

    backward = np.ones(places)
    for row in range(length - 1, -1, -1):
        for place in range(places):
            posteriors[row, place] *= backward[place]
            posteriors[row, places] += skipped[row] * forward[row, place] * backward[place]
            emitted[row, place] *= backward[place]
        for start in range(places):
            backward[start] *= skipped[row]
            counts, before, onward = jump_counts[middle - start :], forward[row, start], 0.0
            for place in range(places):
                step = moves[start, place] * emitted[row, place]
                onward += step
                counts[place] += before * step
            backward[start] += onward
    return posteriors


@njit(cache=True, fastmath=True)
def _moves(jumps: Floats, places: int) -> Floats:
    moves, middle = np.empty((places, places)), len(jumps) // 2
    for start in range(places):
        reachable = jumps[middle - start : middle - start + places]
        scale = (1 - NULL_PRIOR) / reachable.sum()
        for place in range(places):
            moves[start, place] = reachable[place] * scale
    return moves
