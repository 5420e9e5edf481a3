"""How well a Korean and a Vietnamese sentence match, by a bundled word lexicon.

The lexicon holds the *lift* of pairs of units: how much likelier one is given the other than by
chance. A unit's likelihood ratio is its mean lift over the other sentence, as in IBM Model 1, plus
the chance that its translation is one that the lexicon lacks. So a rare word that finds its
partner counts for much, a known word that finds none counts against, and an unknown one is zero.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from kovi.files import ASSETS, atomic, check_format
from kovi.phrases import units
from kovi.phrases.sentences import Floats, Ints, Sentences, pack

BUNDLED_LEXICON = ASSETS / "lexicon" / "lexicon.npz"
_FORMAT = 1


class Weights(NamedTuple):
    """Korean unit `k` has the `partners` and `lifts` from `bounds[k]` to `bounds[k + 1]`."""

    bounds: Ints
    partners: Ints
    lifts: Floats
    ko_unmatched: Floats
    vi_unmatched: Floats
    """The likelihood ratio of each unit when no partner is there."""


class Lexicon:
    def __init__(
        self,
        stems: Mapping[str, str],
        ko_units: Sequence[str],
        vi_units: Sequence[str],
        weights: Weights,
    ) -> None:
        self._stems, self._weights = stems, weights
        self._ko_ids = {unit: index for index, unit in enumerate(ko_units)}
        self._vi_ids = {unit: index for index, unit in enumerate(vi_units)}
        self._ko_word = lru_cache(1 << 18)(
            lambda word: _known(units.korean_units(word, stems), self._ko_ids)
        )
        self._vi_word = lru_cache(1 << 16)(
            lambda word: _known(units.vietnamese_units(word), self._vi_ids)
        )

    @staticmethod
    @cache
    def load(path: Path = BUNDLED_LEXICON) -> "Lexicon":
        with np.load(path) as stored:
            check_format(path, "lexicon", int(stored["format"]), _FORMAT)
            spellings, stems, ko_units, vi_units = (
                names.split("\t") for names in stored["names"].tobytes().decode().split("\n")
            )
            bounds, partners, *floats = (stored[name] for name in Weights._fields)
        weights = Weights(bounds, partners, *(array.astype(np.float32) for array in floats))
        return Lexicon(dict(zip(spellings, stems, strict=True)), ko_units, vi_units, weights)

    def save(self, path: Path) -> None:
        lists = (self._stems, self._stems.values(), self._ko_ids, self._vi_ids)
        names = np.frombuffer("\n".join(map("\t".join, lists)).encode(), np.uint8)
        arrays = {
            name: array.astype(np.float16) if array.dtype.kind == "f" else array
            for name, array in self._weights._asdict().items()
        }
        with atomic(path) as temporary:
            np.savez_compressed(temporary, format=_FORMAT, names=names, **arrays)

    def score(self, ko_lines: Sequence[str], vi_lines: Sequence[str]) -> Floats:
        """For each pair of normalised lines, the log-likelihood ratio per unit against chance.

        It is above zero for a likely translation, and zero if the lexicon knows none of the words.
        """
        if len(ko_lines) != len(vi_lines):
            raise ValueError(f"{len(ko_lines)} Korean lines but {len(vi_lines)} Vietnamese ones")
        lines = np.arange(len(ko_lines))
        return self.encode(ko_lines, vi_lines).match(lines, lines).score

    def encode(self, ko_lines: Sequence[str], vi_lines: Sequence[str]) -> "Matcher":
        """Read two lists of normalised lines once, to match any lines of one with the other's."""
        ko = [
            list(chain.from_iterable(map(self._ko_word, units.KOREAN_WORD.findall(line))))
            for line in ko_lines
        ]
        return Matcher(self._weights, pack(ko), pack([self._vi_line(line) for line in vi_lines]))

    def _vi_line(self, line: str) -> list[int]:
        words = units.VIETNAMESE_WORD.findall(line.lower())
        pairs = _known(list(units.syllable_pairs(words)), self._vi_ids)
        return [*chain.from_iterable(map(self._vi_word, words)), *pairs]


def _known(found: list[str], ids: Mapping[str, int]) -> list[int]:
    return [ids[unit] for unit in found if unit in ids]


class Match(NamedTuple):
    evidence: Floats
    """The log-likelihood ratio of translation against chance, summed over both sides' units."""
    units: Ints
    """How many units the lexicon knew. Few units make a weak verdict."""

    @property
    def score(self) -> Floats:
        return self.evidence / np.maximum(self.units, 1)


class Matcher(NamedTuple):
    weights: Weights
    ko: Sentences
    vi: Sentences

    def match(
        self, ko: ArrayLike, vi: ArrayLike, ko_count: ArrayLike = 1, vi_count: ArrayLike = 1
    ) -> Match:
        """Match the `ko_count` lines from line `ko` with the `vi_count` lines from line `vi`.

        The arguments broadcast, so `match(rows[:, None], columns)` gives a matrix.
        """
        ko, vi, ko_count, vi_count = np.broadcast_arrays(ko, vi, ko_count, vi_count)
        ko_start, ko_end = self.ko.bounds[ko], self.ko.bounds[ko + ko_count]
        vi_start, vi_end = self.vi.bounds[vi], self.vi.bounds[vi + vi_count]
        spans = np.stack([ko_start, ko_end, vi_start, vi_end], axis=-1).reshape(-1, 4)
        evidence = _evidence(self.weights, self.ko.ids, self.vi.ids, spans)
        return Match(evidence.reshape(ko.shape), ko_end - ko_start + vi_end - vi_start)


@njit(cache=True, nogil=True)
def _evidence(weights: Weights, ko_ids: Ints, vi_ids: Ints, spans: Ints) -> Floats:
    evidence = np.zeros(len(spans))
    vi_counts = np.zeros(len(weights.vi_unmatched), np.int32)
    vi_lifts = np.zeros(len(weights.vi_unmatched), np.float32)
    for index, (ko_start, ko_end, vi_start, vi_end) in enumerate(spans):
        ko, vi = ko_ids[ko_start:ko_end], vi_ids[vi_start:vi_end]
        length = max((len(ko) + len(vi)) / 2, 1)
        for unit in vi:
            vi_counts[unit] += 1
        for unit in ko:
            lift = 0.0
            for entry in range(weights.bounds[unit], weights.bounds[unit + 1]):
                partner = weights.partners[entry]
                if vi_counts[partner]:
                    lift += weights.lifts[entry] * vi_counts[partner]
                    vi_lifts[partner] += weights.lifts[entry]
            evidence[index] += np.log(weights.ko_unmatched[unit] + lift / length)
        for unit in vi:
            evidence[index] += np.log(weights.vi_unmatched[unit] + vi_lifts[unit] / length)
        for unit in vi:
            vi_counts[unit], vi_lifts[unit] = 0, 0
    return evidence
