"""How long a translation should be, fitted to news, definitions, software and everyday text."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Length = TypeVar("Length", float, NDArray[np.float64])


def expected_length(ko: str) -> float:
    """In Vietnamese characters. A syllable takes several, while a Latin name is only copied."""
    syllables = (len(ko.encode()) - len(ko)) / 2  # they have three bytes each
    return 1.8 * syllables + 0.2 * ko.count(" ") + 0.8 * len(ko)


def deviation(expected: Length, actual: Length) -> Length:
    """By how many standard deviations a translation is too long, or if negative too short."""
    # The ratio varies far more for a word than for a sentence.
    variance = 0.015 + 3.4 / (expected + actual + 24)
    return np.log((actual + 4) / (expected + 4)) / variance**0.5


def length_deviation(ko: str, vi: str) -> float:
    return deviation(expected_length(ko), len(vi))
