"""Cleaning a stream of pairs: repair, filter, split into sentences, deduplicate."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, compress

from kovi.bitext.dedupe import pair_key
from kovi.bitext.filters import Reason, find_fault, is_gloss, is_too_long
from kovi.bitext.pair import Pair
from kovi.bitext.repair import MAX_SENTENCES, normalized, repair, split_pair
from kovi.config.cleaning import Cleaning
from kovi.text.parallel import chunks, map_chunks

Verdict = tuple[Pair, Reason | None]
"""A pair as repaired, and why it is dropped, if it is."""
Row = tuple[str | int, ...]
"""A pair on its way between processes: a plain tuple pickles four times as fast."""

_CHUNK = 4000


def clean(pairs: Iterable[Pair], settings: Cleaning) -> Iterator[Verdict]:
    """A verdict on every pair, or on each of its sentences, in order. The first copy is kept."""
    judge = partial(_judge, settings=settings)
    rows = map(tuple, pairs)
    # The encoder is large and uses all cores by itself, so one process holds it.
    judged = (
        map(judge, chunks(rows, _CHUNK)) if settings.semantic else map_chunks(judge, rows, _CHUNK)
    )
    seen: set[int] = set()
    for row, reason, key in chain.from_iterable(judged):
        if reason is None:
            reason = Reason.DUPLICATE if key in seen else None
            seen.add(key)
        yield Pair._make(row), reason


def _judge(rows: list[Row], settings: Cleaning) -> list[tuple[Row, Reason | None, int]]:
    """Each verdict but that on duplicates, with the key that will decide it."""
    verdicts = [_apply_rules(Pair._make(row), settings) for row in rows]
    if settings.lexical or settings.semantic:
        _mark_misaligned(verdicts, settings.encoder if settings.semantic else None)
    judged: list[tuple[Row, Reason | None, int]] = []
    for pair, reason in verdicts:
        if reason:
            judged.append((tuple(pair), reason, 0))
            continue
        for part in split_pair(pair) if settings.split_sentences else [pair]:
            too_long = is_too_long(part, settings.max_words)
            judged.append((tuple(part), Reason.TOO_LONG if too_long else None, pair_key(part)))
    return judged


def _mark_misaligned(verdicts: list[Verdict], encoder: str | None) -> None:
    # Loading the lexicon's compiler takes a second, which the rules alone do not pay.
    from kovi.bitext.misalignment import find_misaligned

    # A single word says too little to be judged by, and its gloss may have any length.
    sound = [i for i, (pair, reason) in enumerate(verdicts) if not (reason or is_gloss(*pair[:2]))]
    if sound:
        wrong = find_misaligned([verdicts[index][0] for index in sound], encoder)
        for index in compress(sound, wrong):
            verdicts[index] = verdicts[index][0], Reason.MISALIGNED


def _apply_rules(pair: Pair, settings: Cleaning) -> Verdict:
    pair = normalized(pair)
    if is_too_long(pair, MAX_SENTENCES * settings.max_words):
        return pair, Reason.TOO_LONG
    repaired = repair(pair)
    reason = find_fault(repaired.ko, repaired.vi)
    return pair if reason else repaired, reason
