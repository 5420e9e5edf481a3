"""Sentences as arrays of numbers, the form in which compiled loops read them."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Word = TypeVar("Word", bound=Hashable)


class Sentences(NamedTuple):
    """Sentence `n` is `ids[bounds[n] : bounds[n + 1]]`."""

    ids: Ints
    bounds: Ints

    def where(self, kept: Flags) -> "Sentences":
        """The same sentences with only some words. `kept` has a flag for each of `ids`."""
        return Sentences(self.ids[kept], np.append(0, np.cumsum(kept))[self.bounds])


def pack(sentences: Iterable[Iterable[int]]) -> Sentences:
    ids, bounds = array("i"), [0]
    for sentence in sentences:
        ids.extend(sentence)
        bounds.append(len(ids))
    return Sentences(np.array(ids, np.int32), np.array(bounds))


def number(sentences: Iterable[Iterable[Word]]) -> tuple[Sentences, list[Word]]:
    """Number words in the order that they first appear. The list gives each number's word."""
    ids: dict[Word, int] = defaultdict(count().__next__)
    return pack(map(ids.__getitem__, sentence) for sentence in sentences), list(ids)
