"""sacreBLEU's TER, with its inner loop compiled.

TER tries up to a thousand shifts of a sentence and takes an edit distance for each. sacreBLEU
still chooses the shifts. The distance here keeps its beam and its tie-breaking, so every count
is the same.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray
from sacrebleu.metrics.lib_ter import _BEAM_WIDTH, _MAX_SHIFT_CANDIDATES, _shift
from sacrebleu.metrics.ter import TER

_KEEP, _SUBSTITUTE, _DELETE, _INSERT = b" sdi"
_OUT_OF_BEAM = 1 << 30


class CompiledTER(TER):
    def _compute_segment_statistics(
        self, hypothesis: str, ref_kwargs: dict[str, list[list[str]]]
    ) -> list[float]:
        (reference,) = ref_kwargs["ref_words"]
        return [_edits(hypothesis.split(), reference), len(reference)]


def _edits(hypothesis: list[str], reference: list[str]) -> int:
    ids = {word: index for index, word in enumerate(reference)}
    target = np.array([ids[word] for word in reference], np.int32)

    def distance(words: list[str]) -> tuple[int, str]:
        cost, trace = _beam_distance(np.array([ids.get(w, -1) for w in words], np.int32), target)
        return cost, trace.tobytes().decode()

    shifts = tried = 0
    while True:
        gain, shifted, tried = _shift(hypothesis, reference, distance, tried)
        if gain <= 0 or tried >= _MAX_SHIFT_CANDIDATES:
            return shifts + distance(hypothesis)[0]
        hypothesis = shifted
        shifts += 1


@njit(cache=True)
def _beam_distance(
    words: NDArray[np.int32], target: NDArray[np.int32]
) -> tuple[int, NDArray[np.uint8]]:
    """The Levenshtein distance within a beam around the diagonal, and the edits that give it."""
    rows, columns = len(words), len(target)
    slope = columns / max(rows, 1)
    beam = _BEAM_WIDTH + (math.ceil(slope / 2) if slope / 2 > _BEAM_WIDTH else 0)
    edits = np.empty((rows + 1, columns + 1), np.uint8)
    edits[0] = _INSERT
    costs, above = np.arange(columns + 1), np.arange(columns + 1)
    for i in range(1, rows + 1):
        costs, above = above, costs
        costs[:] = _OUT_OF_BEAM
        diagonal = int(i * slope)
        last = columns if i == rows else min(columns, diagonal + beam - 1)
        for j in range(max(0, diagonal - beam), last + 1):
            cost, edit = above[j] + 1, _DELETE
            if j:
                differs = words[i - 1] != target[j - 1]
                if above[j - 1] + differs <= cost:
                    cost, edit = above[j - 1] + differs, _SUBSTITUTE if differs else _KEEP
                if costs[j - 1] + 1 < cost:
                    cost, edit = costs[j - 1] + 1, _INSERT
            costs[j], edits[i, j] = cost, edit

    trace = np.empty(rows + columns, np.uint8)
    start, i, j = len(trace), rows, columns
    while i or j:
        start -= 1
        trace[start] = edits[i, j]
        i -= trace[start] != _INSERT
        j -= trace[start] != _DELETE
    return costs[columns], trace[start:]
