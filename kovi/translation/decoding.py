"""Decoding that is checked: output that loops, is empty or loses a placeholder is decoded again."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from typing import TypeVar

from kovi.config.system import DecodingSettings
from kovi.translation.model import Hypothesis, Model
from kovi.translation.placeholders import PLACEHOLDER, mend, misplaced

Item = TypeVar("Item")

_WIDE_BEAM = 6
_REMEMBERED_SENTENCES = 100_000
_LETTER = re.compile(r"[^\W\d_]")
_LOOP = re.compile(r"\b([^\W\d].{0,100}?)(?:,? ?\1\b){2,}", re.IGNORECASE)


@dataclass
class Decoded:
    """What a masked sentence became."""

    best: Hypothesis
    alternatives: list[Hypothesis] = field(default_factory=list)
    """Like the best, each holds every placeholder once."""
    mended: bool = False
    """No decoding was sound, so the best was repaired by rule."""
    lost: set[str] = field(default_factory=set)
    """The placeholders that the model left out."""


def decode(
    model: Model, batches: Iterable[list[str]], settings: DecodingSettings, n_best: int
) -> Iterator[dict[str, Decoded]]:
    """Decode batches of masked sentences, each distinct sentence once.

    The engine works on one batch while the next is analysed and the last is restored.
    """
    known: dict[str, Decoded] = {}
    started = (_Batch(model, sentences, settings, n_best, known) for sentences in batches)
    checked = map(_Batch.check, _one_ahead(started))
    return map(_Batch.finish, _one_ahead(checked))


def _one_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """Yield each item only once the next has been made."""
    return (item for item, _ in pairwise(chain(items, [None])) if item is not None)


class _Batch:
    def __init__(
        self,
        model: Model,
        sentences: list[str],
        settings: DecodingSettings,
        n_best: int,
        known: dict[str, Decoded],
    ) -> None:
        if len(known) > _REMEMBERED_SENTENCES:
            known.clear()
        new = []
        for sentence in sentences:
            if sentence not in known:
                has_words = _LETTER.search(PLACEHOLDER.sub("", sentence))
                known[sentence] = Decoded(Hypothesis(sentence, 0, 0))
                new += [sentence] if has_words else []
        self._model, self._settings, self._n_best = model, settings, n_best
        self._results = {sentence: known[sentence] for sentence in sentences}
        self._analysed = dict(zip(new, model.analyze(new), strict=True))
        self._first = self._search(new, settings.beam_size)

    def _search(
        self, sentences: list[str], beam_size: int, n_best: int = 1, avoid_repeats: bool = False
    ) -> Iterator[tuple[str, list[Hypothesis]]]:
        settings = self._settings.model_copy(update={"beam_size": beam_size})
        analysed = [self._analysed[sentence] for sentence in sentences]
        found = self._model.search(analysed, settings, n_best, avoid_repeats)
        return zip(sentences, found, strict=True)

    def check(self) -> "_Batch":
        """Start to decode the faulty sentences again, and to look for alternatives."""
        looping: list[str] = []
        others: list[str] = []
        for sentence, (best, *_) in self._first:
            self._results[sentence].best = best
            if _faults(sentence, best):
                only_loops = _loops(sentence, best) and not PLACEHOLDER.search(sentence)
                (looping if only_loops else others).append(sentence)
        beam = self._settings.beam_size
        wide = max(_WIDE_BEAM, beam)
        self._second = chain(
            self._search(looping, beam, avoid_repeats=True),
            self._search(others, wide, wide, avoid_repeats=True),
        )
        wide = max(wide, self._n_best)
        self._alternatives = self._search(
            list(self._analysed) if self._n_best > 1 else [], wide, wide
        )
        return self

    def finish(self) -> dict[str, Decoded]:
        for sentence, found in self._second:
            result = self._results[sentence]
            result.best = best = min([*found, result.best], key=partial(_faults, sentence))
            if _faults(sentence, best):
                result.best = best._replace(text=_repaired(sentence, best.text))
                result.mended = True
                result.lost = {*PLACEHOLDER.findall(sentence)} - {*PLACEHOLDER.findall(best.text)}
        for sentence, found in self._alternatives:
            result = self._results[sentence]
            sound = [h for h in found if h.text != result.best.text and not _faults(sentence, h)]
            result.alternatives = sound[: self._n_best - 1]
        return self._results


def _faults(sentence: str, hypothesis: Hypothesis) -> float:
    if not any(map(str.isalnum, hypothesis.text)):
        return math.inf
    return misplaced(sentence, hypothesis.text) + _loops(sentence, hypothesis)


def _loops(sentence: str, hypothesis: Hypothesis) -> bool:
    """A writer may repeat words too."""
    if not hypothesis.ended:
        return True
    return bool(_LOOP.search(hypothesis.text)) and not _LOOP.search(sentence)


def _repaired(sentence: str, text: str) -> str:
    if not any(map(str.isalnum, text)):
        return sentence  # Untranslated is better than gone.
    return mend(sentence, _LOOP.sub(r"\1", text))
