"""Fisher's exact test of whether two phrases meet by chance (Johnson et al., 2007)."""

import math

import numpy as np
from numba import njit

from kovi.phrases.sentences import Floats, Ints


@njit(cache=True)
def significance(together: Ints, ko: Ints, vi: Ints, sentences: int) -> Floats:
    """Minus the log of the chance of meeting in at least `together` sentences, less log(sentences).

    So two phrases that are each seen once, and together, score zero.
    """
    log_factorial = np.array([math.lgamma(n + 1) for n in range(sentences + 1)])

    def log_choose(n: int, k: int) -> float:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    scores = np.full(len(together), -math.log(sentences), np.float32)
    for row, met in enumerate(together):
        a, b = int(ko[row]), int(vi[row])
        # At or below chance p is at least about a half, and the tail would be slow to sum.
        if met * sentences <= a * b:
            continue
        tail = term = 1.0
        for k in range(met, min(a, b)):
            term *= (a - k) * (b - k) / ((k + 1) * (sentences - a - b + k + 1))
            tail += term
            if term < 1e-9:
                break
        exact = log_choose(a, met) + log_choose(sentences - a, b - met) - log_choose(sentences, b)
        scores[row] -= exact + math.log(tail)
    return scores
