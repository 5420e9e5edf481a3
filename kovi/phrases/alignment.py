"""Word alignment: both directions of an HMM, merged by grow-diag-final-and (Koehn et al., 2003)."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from kovi.phrases.hmm import best_partners, train_hmm
from kovi.phrases.model1 import make_grid
from kovi.phrases.sentences import Flags, Ints, Sentences

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


class Alignment(NamedTuple):
    ko: Sentences
    vi: Sentences
    ko_ends: Ints
    vi_ends: Ints
    """Each link's two words, as indices into `ko.ids` and `vi.ids`, in Korean order."""

    def pharaoh(self) -> Iterator[str]:
        """Each sentence's links as `0-0 1-2`, the Korean word first."""
        bounds = np.searchsorted(self.ko_ends, self.ko.bounds)
        for n, (start, end) in enumerate(pairwise(bounds)):
            ko = (self.ko_ends[start:end] - self.ko.bounds[n]).tolist()
            vi = (self.vi_ends[start:end] - self.vi.bounds[n]).tolist()
            yield " ".join(map("{}-{}".format, ko, vi))


def align(ko: Sentences, vi: Sentences, stops: Flags | None = None) -> Alignment:
    """`stops` marks the pairs that end in a full stop on both sides.

    Those are linked outright. The HMM would reach them by a long jump from the verb, and so prefers
    to link the Vietnamese one to a Korean ending.
    """
    closed = np.flatnonzero([] if stops is None else stops)
    ko_stops, vi_stops = ko.bounds[closed + 1] - 1, vi.bounds[closed + 1] - 1
    ko_inner, vi_inner = np.ones(len(ko.ids), np.bool_), np.ones(len(vi.ids), np.bool_)
    ko_inner[ko_stops] = vi_inner[vi_stops] = False
    grid = make_grid(ko.where(ko_inner), vi.where(vi_inner))
    of_ko, of_vi = best_partners(grid, *train_hmm(grid))
    ko_links, vi_links = _merge(grid.ko.bounds, grid.vi.bounds, of_ko, of_vi)
    ko_ends = np.append(np.flatnonzero(ko_inner)[ko_links], ko_stops)
    vi_ends = np.append(np.flatnonzero(vi_inner)[vi_links], vi_stops)
    order = np.argsort(ko_ends, kind="stable")
    return Alignment(ko, vi, ko_ends[order], vi_ends[order])


@njit(cache=True)
def _merge(ko_bounds: Ints, vi_bounds: Ints, of_ko: Ints, of_vi: Ints) -> tuple[Ints, Ints]:
    ends, count = np.empty((2, len(of_ko) + len(of_vi)), np.int64), 0
    for n in range(len(ko_bounds) - 1):
        ko, vi = ko_bounds[n], vi_bounds[n]
        links = grow_diag_final_and(of_ko[ko : ko_bounds[n + 1]], of_vi[vi : vi_bounds[n + 1]])
        for (row, column), linked in np.ndenumerate(links):
            if linked:
                ends[0, count], ends[1, count] = ko + row, vi + column
                count += 1
    return ends[0, :count].copy(), ends[1, :count].copy()


@njit(cache=True)
def grow_diag_final_and(of_ko: Ints, of_vi: Ints) -> Flags:
    """Merge one sentence's two directions into a matrix of links, a row for each Korean word."""
    rows, columns = len(of_ko), len(of_vi)
    links = np.zeros((rows, columns), np.bool_)
    ko_free, vi_free = np.ones(rows, np.bool_), np.ones(columns, np.bool_)

    def link(row: int, column: int) -> None:
        links[row, column], ko_free[row], vi_free[column] = True, False, False

    for row, column in enumerate(of_ko):
        if column >= 0 and of_vi[column] == row:
            link(row, column)
    grown = True
    while grown:
        grown = False
        for (near_row, near_column), linked in np.ndenumerate(links):
            if not linked:
                continue
            for down, right in _NEIGHBOURS:
                row, column = near_row + down, near_column + right
                if (
                    0 <= row < rows
                    and 0 <= column < columns
                    and (ko_free[row] or vi_free[column])
                    and (of_ko[row] == column or of_vi[column] == row)
                ):
                    link(row, column)
                    grown = True
    for row, column in enumerate(of_ko):
        if column >= 0 and ko_free[row] and vi_free[column]:
            link(row, column)
    for column, row in enumerate(of_vi):
        if row >= 0 and ko_free[row] and vi_free[column]:
            link(row, column)
    return links
