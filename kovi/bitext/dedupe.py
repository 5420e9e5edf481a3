"""Pairs that say the same as another: within the corpus, or as a dev or test sentence."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from itertools import pairwise

from rapidfuzz.fuzz import ratio

from kovi.bitext.pair import Pair
from kovi.bitext.repair import split_pair

# Signs and the separators of numbers carry meaning, and other punctuation is ignored.
_PUNCTUATION = re.compile(r"[^\w\s+<=>](?:(?<=[^\-.,])|(?!\d))")

ONE_SIDE, BOTH_SIDES = 90, 75
"""The character similarity, in percent, at which a pair gives a held-out one away."""
_KEYS_PER_SIDE = 3


def _words(text: str) -> list[str]:
    return _PUNCTUATION.sub(" ", text.lower()).split()


def pair_key(pair: Pair) -> int:
    """A hash that ignores case, spacing and punctuation, and is the same in every process."""
    letters = _PUNCTUATION.sub("", f"{pair.ko}\t{pair.vi}".lower()).replace(" ", "")
    return int.from_bytes(blake2b(letters.encode(), digest_size=8).digest())


def _sketch(pair: Pair) -> tuple[str, str, list[object], list[object]]:
    """Each side's letters, and its features: Korean words, and pairs of Vietnamese syllables."""
    ko, vi = _words(pair.ko), _words(pair.vi)
    return "".join(ko), "".join(vi), [*ko], [*pairwise(vi)]


class HeldOut:
    """Dev and test pairs, indexed by their rarest words so that a look-up compares few of them."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        # Training pairs are split into sentences, so each of those is held out as well.
        sketches = [_sketch(part) for pair in pairs for part in {pair, *split_pair(pair)}]
        counts = Counter(feature for _, _, ko, vi in sketches for feature in ko + vi)
        self._sentences = {side for sketch in sketches for side in sketch[:2] if side}
        self._index: dict[object, list[tuple[str, str]]] = {}
        for ko, vi, *sides in sketches:
            for features in sides:
                for feature in sorted(features, key=counts.__getitem__)[:_KEYS_PER_SIDE]:
                    self._index.setdefault(feature, []).append((ko, vi))

    def __contains__(self, pair: Pair) -> bool:
        ko, vi, ko_features, vi_features = _sketch(pair)
        if ko in self._sentences or vi in self._sentences:
            return True
        for feature in self._index.keys() & (ko_features + vi_features):
            for held_ko, held_vi in self._index[feature]:
                scores = ratio(ko, held_ko), ratio(vi, held_vi)
                if max(scores) >= ONE_SIDE or min(scores) >= BOTH_SIDES:
                    return True
        return False
