"""Subword regularisation (Kudo, 2018): a segmentation x is drawn with weight P(x) ** alpha.

SentencePiece's own sampler does not repeat between processes, which exact resuming needs.
"""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from random import Random
from typing import NamedTuple

from kovi.config.system import SubwordSettings
from kovi.encoding.subwords import Subwords

Segmenter = Callable[[Sequence[str], Random], list[int]]
"""Cuts the marked tokens of one sentence into pieces."""

_MAX_CACHED_SUFFIXES = 300_000


def segmenter(subwords: Subwords, sampling: SubwordSettings | None) -> Segmenter:
    if sampling is None:
        return partial(_best, subwords)
    if sampling.nbest is None:
        return Lattice(subwords, sampling.alpha).sample
    return partial(_sample_nbest, subwords, sampling.nbest, sampling.alpha)


def _best(subwords: Subwords, tokens: Sequence[str], _: Random) -> list[int]:
    return subwords.best("".join(tokens))


def _sample_nbest(
    subwords: Subwords, size: int, alpha: float, tokens: Sequence[str], random: Random
) -> list[int]:
    candidates = subwords.nbest("".join(tokens), size)
    scores = [sum(map(subwords.log_probabilities.__getitem__, pieces)) for pieces in candidates]
    return random.choices(candidates, [math.exp(alpha * (s - scores[0])) for s in scores])[0]


class _Suffix(NamedTuple):
    """The ways to cut the end of a token."""

    log_weight: float
    """The log of the total weight of all its segmentations."""
    thresholds: list[float]
    """Cumulative probabilities of all steps but the last."""
    steps: list[tuple[list[int], "_Suffix"]]
    """Each possible first piece, and the suffix that it leaves."""


_END = _Suffix(0.0, [], [])


class Lattice:
    """Samples exactly from all segmentations.

    No piece spans two tokens, so tokens are independent; and how a token's end is cut does not
    depend on its beginning, so each suffix is weighed once and shared by all tokens that have it.
    """

    def __init__(self, subwords: Subwords, alpha: float) -> None:
        self._subwords = subwords
        self._weights = {
            piece: ([index], alpha * subwords.log_probabilities[index])
            for index, piece in enumerate(subwords.pieces)
            if subwords.is_text(index)
        }
        self._longest = max(map(len, self._weights))
        self._suffixes: dict[str, _Suffix] = {}

    def sample(self, tokens: Sequence[str], random: Random) -> list[int]:
        pieces: list[int] = []
        known, draw = self._suffixes.get, random.random
        for token in tokens:
            _, thresholds, steps = known(token) or self._weigh(token)
            while steps:
                first, (_, thresholds, steps) = steps[bisect(thresholds, draw())]
                pieces += first
        return pieces

    def _weigh(self, token: str) -> _Suffix:
        if len(self._suffixes) > _MAX_CACHED_SUFFIXES:
            self._suffixes.clear()
        self._suffixes[""] = _END
        for start in reversed(range(len(token))):
            if token[start:] not in self._suffixes:
                self._suffixes[token[start:]] = self._weigh_suffix(token[start:])
        return self._suffixes[token]

    def _weigh_suffix(self, text: str) -> _Suffix:
        firsts = [
            (*self._weights[text[:length]], self._suffixes[text[length:]])
            for length in range(1, min(len(text), self._longest) + 1)
            if text[:length] in self._weights
        ] or [(self._subwords.best(text[0]), 0.0, self._suffixes[text[1:]])]
        scores = [weight + rest.log_weight for _, weight, rest in firsts]
        peak = max(scores)
        *sums, total = accumulate(math.exp(score - peak) for score in scores)
        steps = [(pieces, rest) for pieces, _, rest in firsts]
        return _Suffix(peak + math.log(total), [part / total for part in sums], steps)
