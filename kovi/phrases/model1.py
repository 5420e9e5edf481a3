"""IBM Model 1 in both directions at once, and the table of word pairs that the HMM shares."""

from typing import NamedTuple

import numpy as np
from numba import njit

from kovi.phrases.sentences import Floats, Ints, Sentences

NULL_PRIOR = 0.15
"""The chance that a word translates nothing on the other side."""


class Grid(NamedTuple):
    """Every Korean word of each sentence against every Vietnamese one."""

    ko: Sentences
    vi: Sentences
    cells: Sentences
    """Each sentence's grid, row by row. A cell holds the number of its pair of words."""
    pair_ko: Ints
    pair_vi: Ints


class Emissions(NamedTuple):
    """One direction's probabilities, or their expected counts."""

    pairs: Floats
    null: Floats


def make_grid(ko: Sentences, vi: Sentences) -> Grid:
    bounds = np.concatenate([[0], np.cumsum(np.diff(ko.bounds) * np.diff(vi.bounds))])
    cells = Sentences(np.empty(bounds[-1], np.int32), bounds)
    return Grid(ko, vi, cells, *_number_pairs(ko, vi, cells, np.argsort(ko.ids, kind="stable")))


@njit(cache=True)
def _number_pairs(ko: Sentences, vi: Sentences, cells: Sentences, order: Ints) -> tuple[Ints, Ints]:
    """Visit one Korean word's occurrences together, so that an array can stand for a hash table."""
    sentence_of = np.repeat(np.arange(len(ko.bounds) - 1), np.diff(ko.bounds))
    latest = np.full(vi.ids.max() + 1, -1)
    pair_ko, pair_vi = [np.int32(0)][:0], [np.int32(0)][:0]
    word, first_pair = -1, 0
    for position in order:
        if ko.ids[position] != word:
            word, first_pair = ko.ids[position], len(pair_ko)
        n = sentence_of[position]
        row = vi.ids[vi.bounds[n] : vi.bounds[n + 1]]
        start = cells.bounds[n] + (position - ko.bounds[n]) * len(row)
        for column, partner in enumerate(row):
            if latest[partner] < first_pair:
                latest[partner] = len(pair_ko)
                pair_ko.append(ko.ids[position])
                pair_vi.append(partner)
            cells.ids[start + column] = latest[partner]
    return np.array(pair_ko), np.array(pair_vi)


@njit(cache=True)
def sentence_grid(grid: Grid, n: int) -> tuple[Ints, Ints, Ints]:
    """Sentence `n`: its Korean words, its Vietnamese words and the matrix of their pairs."""
    ko = grid.ko.ids[grid.ko.bounds[n] : grid.ko.bounds[n + 1]]
    vi = grid.vi.ids[grid.vi.bounds[n] : grid.vi.bounds[n + 1]]
    cells = grid.cells.ids[grid.cells.bounds[n] : grid.cells.bounds[n + 1]]
    return ko, vi, cells.reshape(len(ko), len(vi))


def no_counts(grid: Grid) -> tuple[Emissions, Emissions]:
    """Zeros for the direction that emits Korean and for the one that emits Vietnamese."""
    ko, vi = (
        Emissions(np.zeros(len(grid.pair_ko)), np.zeros(side.ids.max() + 1))
        for side in (grid.ko, grid.vi)
    )
    return ko, vi


def estimate(counts: Emissions, given: Ints) -> Emissions:
    """The M step. Smoothing keeps a rare word from claiming all that stands opposite it."""
    totals = np.bincount(given, counts.pairs) + 1
    null = counts.null + 1e-3
    return Emissions(((counts.pairs + 1e-6) / totals[given]).astype(np.float32), null / null.sum())


def train_model1(grid: Grid, iterations: int) -> tuple[Emissions, Emissions]:
    """The expected counts of the direction that emits Korean, and of the other."""
    ko, vi = (Emissions(np.ones(len(z.pairs), np.float32), z.null + 1) for z in no_counts(grid))
    for _ in range(iterations):
        ko_counts, vi_counts = no_counts(grid)
        _expect(grid, ko, vi, ko_counts, vi_counts)
        ko, vi = estimate(ko_counts, grid.pair_vi), estimate(vi_counts, grid.pair_ko)
    return ko_counts, vi_counts


@njit(cache=True)
def _expect(
    grid: Grid, ko: Emissions, vi: Emissions, ko_counts: Emissions, vi_counts: Emissions
) -> None:
    for n in range(len(grid.cells.bounds) - 1):
        ko_words, vi_words, cells = sentence_grid(grid, n)
        _count(ko_words, cells, ko, ko_counts)
        _count(vi_words, cells.T, vi, vi_counts)


@njit(cache=True)
def _count(words: Ints, cells: Ints, model: Emissions, counts: Emissions) -> None:
    for row, word in enumerate(words):
        null = total = model.null[word] * max(cells.shape[1], 1) * NULL_PRIOR / (1 - NULL_PRIOR)
        for column in range(cells.shape[1]):
            total += model.pairs[cells[row, column]]
        for column in range(cells.shape[1]):
            counts.pairs[cells[row, column]] += model.pairs[cells[row, column]] / total
        counts.null[word] += null / total
