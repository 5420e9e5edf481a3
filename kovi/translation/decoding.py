"""Decoding that is checked: output that loops, is empty or loses a placeholder is decoded again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import TypeVar

from kovi.config.system import DecodingSettings
from kovi.translation.model import Hypothesis, Model
from kovi.translation.placeholders import PLACEHOLDER, mend, misplaced

Item = TypeVar("Item")

UNSURE_BELOW = -1.0
"""A score that marks a poor translation. scripts/check_translation.py calibrates it."""

_SECOND_BEAM = 6
_REMEMBERED_SENTENCES = 100_000
_LETTER = re.compile(r"[^\W\d_]")
_LOOP = re.compile(r"\b([^\W\d].{0,100}?)(?:,? ?\1\b){2,}")


@dataclass
class Decoded:
    """What a masked sentence became."""

    hypotheses: list[Hypothesis] = field(default_factory=list)
    """The chosen one, then alternatives. Each holds every placeholder once."""
    mended: bool = False
    """No decoding was sound, so the chosen one was repaired by rule."""
    lost: frozenset[str] = frozenset()
    """The placeholders that the model left out."""

    @property
    def is_unsure(self) -> bool:
        return self.mended or self.hypotheses[0].confidence < UNSURE_BELOW


def decode(
    model: Model, batches: Iterable[list[str]], settings: DecodingSettings, n_best: int
) -> Iterator[dict[str, Decoded]]:
    """Decode batches of masked sentences, each distinct sentence once.

    The engine works on one batch while the next is analysed and the last is restored.
    """
    known: dict[str, Decoded] = {}
    started = (_Batch(model, sentences, settings, known) for sentences in batches)
    checked = (batch.check(n_best) for batch in _one_ahead(started))
    return (batch.finish(n_best) for batch in _one_ahead(checked))


def _one_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """Yield each item only once the next has been made."""
    return (item for item, _ in pairwise(chain(items, [None])) if item is not None)


class _Batch:
    def __init__(
        self,
        model: Model,
        sentences: list[str],
        settings: DecodingSettings,
        known: dict[str, Decoded],
    ) -> None:
        if len(known) > _REMEMBERED_SENTENCES:
            known.clear()
        new = []
        for sentence in sentences:
            if sentence not in known:
                has_words = _LETTER.search(PLACEHOLDER.sub("", sentence))
                known[sentence] = Decoded([] if has_words else [Hypothesis(sentence, 0, 0)])
                new += [sentence] if has_words else []
        self._model, self._settings = model, settings
        self._results = {sentence: known[sentence] for sentence in sentences}
        self._pending = dict(zip(new, model.analyze(new), strict=True))
        self._found = model.search(list(self._pending.values()), settings)

    def check(self, n_best: int) -> "_Batch":
        """Start a wider search for the sentences that are faulty, or need alternatives."""
        for sentence, found in zip(list(self._pending), self._found, strict=True):
            self._results[sentence].hypotheses = found
            if n_best == 1 and not _faults(sentence, found[0]):
                del self._pending[sentence]
        beam = max(_SECOND_BEAM, self._settings.beam_size, n_best)
        wider = self._settings.model_copy(update={"beam_size": beam})
        analysed = list(self._pending.values())
        self._found = self._model.search(analysed, wider, n_best=beam, avoid_repeats=True)
        return self

    def finish(self, n_best: int) -> dict[str, Decoded]:
        for sentence, found in zip(self._pending, self._found, strict=True):
            result = self._results[sentence]
            # The first decoding wins a tie, so asking for alternatives changes no translation.
            best, *others = sorted(result.hypotheses + found, key=lambda h: _faults(sentence, h))
            if _faults(sentence, best):
                result.mended = True
                result.lost = frozenset(PLACEHOLDER.findall(sentence)) - set(
                    PLACEHOLDER.findall(best.text)
                )
                best = best._replace(text=_repaired(sentence, best.text))
            sound = [h for h in others if h.text != best.text and not _faults(sentence, h)]
            result.hypotheses = [best, *sound][:n_best]
        return self._results


def _faults(sentence: str, hypothesis: Hypothesis) -> int:
    text = hypothesis.text
    loops = not hypothesis.ended or bool(_LOOP.search(text) and not _LOOP.search(sentence.lower()))
    return misplaced(sentence, text) + loops + 10 * (not any(map(str.isalnum, text)))


def _repaired(sentence: str, text: str) -> str:
    if not any(map(str.isalnum, text)):
        return sentence  # Untranslated is better than gone.
    return mend(sentence, _LOOP.sub(r"\1", text))
