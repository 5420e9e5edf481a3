"""The two ways to run a model: CTranslate2 for an exported Transformer, and torch for any."""

import os
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from kovi.config.system import DecodingSettings
from kovi.encoding.vocabulary import Ids
from kovi.errors import KoviError
from kovi.nn.symbols import BOS, MAX_PIECES, PAD, UNK
from kovi.text.parallel import chunks, usable_cores

if TYPE_CHECKING:
    from kovi.nn.network import Network

Beam = list[tuple[list[int], float]]
"""Output pieces with their score, best first."""

_BATCH_SENTENCES = 32
_REPEAT_PIECES = 3


class Engine(Protocol):
    def search(
        self, sources: Sequence[Ids], decoding: DecodingSettings, avoid_repeats: bool = False
    ) -> Iterable[Beam]:
        """An engine may go on in the background, and may have no way to avoid repeats."""


def output_limit(source_length: int) -> int:
    """Far past any real translation. Output this long is a loop."""
    return min(MAX_PIECES, 16 * (source_length // 4 + 2))


def _batches(sources: Sequence[Ids]) -> list[list[int]]:
    """Sentences of like length. All in a batch share one limit, so neighbours change nothing."""
    by_length = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
    groups = groupby(by_length, key=lambda index: output_limit(len(sources[index])))
    return [batch for _, group in groups for batch in chunks(group, _BATCH_SENTENCES)]


class TorchEngine:
    def __init__(self, network: "Network") -> None:
        import torch

        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._network = network.to(self._device)

    def search(
        self, sources: Sequence[Ids], decoding: DecodingSettings, avoid_repeats: bool = False
    ) -> Iterable[Beam]:
        import torch

        from kovi.nn.search import beam_search

        beams: dict[int, Beam] = {}
        for batch in _batches(sources):
            rows = [torch.from_numpy(sources[index]).long() for index in batch]
            source = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PAD)
            found = beam_search(
                self._network,
                source.to(self._device),
                output_limit(source.size(1)),
                decoding,
            )
            beams.update(zip(batch, found, strict=True))
        return [beams[index] for index in range(len(sources))]


def prefer_avx512() -> None:
    """CTranslate2 stops at AVX2 unless told otherwise, which costs a small model 14%."""
    extensions = np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
    if sys.platform == "linux" and not {"AVX512_SKX", "X86_V4"}.isdisjoint(extensions):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


class CTranslate2Engine:
    def __init__(self, folder: Path) -> None:
        prefer_avx512()
        import ctranslate2

        # Batches side by side use the cores better than threads within one small product.
        threads = {"inter_threads": min(usable_cores(), 8), "intra_threads": 1}
        load = partial(ctranslate2.Translator, str(folder), max_queued_batches=-1, **threads)
        try:
            # Loading limits its own thread's OpenMP to one core, which would slow the user's torch.
            with ThreadPoolExecutor(1) as apart:
                self._translator = apart.submit(load).result()
        except (RuntimeError, ValueError) as error:
            raise KoviError(f"{folder} is damaged: {error}") from None

    def search(
        self, sources: Sequence[Ids], decoding: DecodingSettings, avoid_repeats: bool = False
    ) -> Iterable[Beam]:
        pending: dict[int, Any] = {}
        for batch in _batches(sources):
            results = self._translator.translate_batch(
                [["￨".join(map(str, row)) for row in sources[index].tolist()] for index in batch],
                asynchronous=True,
                beam_size=decoding.beam_size,
                patience=decoding.candidates / decoding.beam_size,
                num_hypotheses=decoding.beam_size,
                length_penalty=decoding.length_penalty,
                suppress_sequences=[[str(piece)] for piece in (PAD, UNK, BOS)],
                no_repeat_ngram_size=_REPEAT_PIECES if avoid_repeats else 0,
                max_input_length=0,
                max_decoding_length=output_limit(len(sources[batch[0]])),
                return_scores=True,
            )
            pending.update(zip(batch, results, strict=True))
        done = (pending[index].result() for index in range(len(sources)))
        return (
            [
                (list(map(int, pieces)), score)
                for pieces, score in zip(r.hypotheses, r.scores, strict=True)
            ]
            for r in done
        )
