"""Seeded choices of pairs: the dev and test sets, and a sample to train on."""

import heapq
from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b

from kovi.bitext.dedupe import HeldOut
from kovi.bitext.pair import Pair
from kovi.errors import KoviError

_DEFAULT_SIZE = 1000
_DEFAULT_SHARE = 20
# Some candidates resemble a pair that is held out already, and are passed over.
_CANDIDATES_PER_PAIR = 3


def draw_sets(
    pairs: Iterable[Pair], count: int, sizes: Mapping[str, int | None], given: list[Pair], seed: int
) -> dict[str, list[Pair]]:
    """Draw a set of each size from `count` pairs, unlike one another and unlike those `given`.

    The draw goes by a hash of the text, so a corpus that grows or is reordered keeps most of its
    sets. Words and short phrases are drawn only when sentences run out.
    """
    default = min(_DEFAULT_SIZE, count // _DEFAULT_SHARE)
    wanted = {name: size or default for name, size in sizes.items()}
    total = sum(wanted.values())
    if not all(wanted.values()) or total >= count:
        raise KoviError(
            f"the corpus is too small to split: {count:,} pairs are left after cleaning, and "
            f"holding out {' and '.join(wanted)} needs "
            f"{total + 1 if all(wanted.values()) else _DEFAULT_SHARE:,} or more"
        )

    def rank(pair: Pair) -> tuple[bool, bytes]:
        return pair.ko.count(" ") < 2, _lot(pair.ko, seed)

    candidates = heapq.nsmallest(_CANDIDATES_PER_PAIR * total + 100, pairs, key=rank)
    sets: dict[str, list[Pair]] = {}
    for name, size in wanted.items():
        held_out = HeldOut([*given, *(pair for drawn in sets.values() for pair in drawn)])
        candidates = [pair for pair in candidates if pair not in held_out]
        sets[name] = candidates[:size]
        if len(sets[name]) < (sizes[name] or 1):
            raise KoviError(
                f"the corpus is too small to split: its {count:,} pairs are so alike that "
                f"{len(sets[name]):,} are left for {name}"
            )
    return sets


def draw_sample(pairs: Iterable[Pair], size: int, seed: int) -> Callable[[Pair], bool]:
    """Tells which of `pairs` are in a sample of `size`. A larger sample contains a smaller one."""

    def lot(pair: Pair) -> bytes:
        return _lot(f"{pair.ko}\t{pair.vi}", seed)

    last = max(heapq.nsmallest(size, map(lot, pairs)), default=b"")
    return lambda pair: lot(pair) <= last


def _lot(text: str, seed: int) -> bytes:
    return blake2b(f"{seed} {text}".encode(), digest_size=8).digest()
