"""From the analysed corpus to padded batches, with subwords sampled afresh in every epoch.

The stream has no hidden state: what comes next follows from the seed and a `Position`.
"""

import signal
from collections.abc import Iterator
from itertools import count, pairwise
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset

from kovi.config.system import SubwordSettings
from kovi.encoding.analysed import AnalysedSplit
from kovi.encoding.sampling import segmenter
from kovi.encoding.vocabulary import Ids, Vocabulary
from kovi.nn.symbols import EOS, PAD

Indices = NDArray[np.int64]

# Sentences that are segmented and sorted together. More of them leave less padding.
_POOL_SENTENCES = 40_000
# Enough to keep a GPU busy while the next pool of sentences is segmented.
_PREFETCHED_BATCHES = 256


class Position(NamedTuple):
    epoch: int = 0
    pool: int = 0
    batch: int = 0


class Batch(NamedTuple):
    source: Tensor
    target: Tensor
    """Both are [sentences, length, 1 + factors]."""
    tokens: int
    """Target pieces, padding aside."""
    following: Position = Position()


class Encoded(NamedTuple):
    """Sentences laid end to end."""

    rows: Ids
    starts: Indices
    lengths: Indices

    def padded(self, sentences: Indices) -> Tensor:
        lengths = self.lengths[sentences, None]
        offsets = np.arange(lengths.max())
        rows = self.rows.take(self.starts[sentences, None] + offsets, axis=0, mode="clip")
        rows[offsets >= lengths] = PAD
        return torch.from_numpy(rows).long()


class SideEncoder:
    def __init__(
        self, text: AnalysedSplit, vocabulary: Vocabulary, sampling: SubwordSettings | None = None
    ) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self._segment = segmenter(vocabulary.subwords, sampling)

    def encode(self, sentences: Indices, random: Random) -> Encoded:
        types, tokens, lengths = self.text.take(sentences)
        texts = np.array([token.text for token in types], object)[tokens].tolist()
        pieces: list[int] = []
        bounds = [0]
        for start, end in pairwise(np.cumsum([0, *lengths]).tolist()):
            pieces += self._segment(texts[start:end], random)
            pieces.append(EOS)
            bounds.append(len(pieces))
        rows = self.vocabulary.attach_factors(pieces, self.vocabulary.factor_ids(types)[tokens])
        return Encoded(rows, np.array(bounds[:-1]), np.diff(bounds))


class Batcher(NamedTuple):
    source: SideEncoder
    target: SideEncoder
    batch_tokens: int

    def batches(self, sentences: Indices, random: Random) -> list[Batch]:
        """Sentences of similar lengths share a batch. The batches come in random order."""
        source, target = (
            self.source.encode(sentences, random),
            self.target.encode(sentences, random),
        )
        groups = _group_by_length(source.lengths, target.lengths, self.batch_tokens)
        random.shuffle(groups)
        return [
            Batch(source.padded(group), target.padded(group), int(target.lengths[group].sum()))
            for group in groups
        ]


def _group_by_length(source: Indices, target: Indices, batch_tokens: int) -> list[Indices]:
    """Fill each batch until the mean of its two padded sides would pass `batch_tokens`."""
    # Source lengths run up and down in turn, so a batch that spans two target lengths stays tight.
    order = np.lexsort((np.where(target % 2, source, -source), target))
    cuts, longest = [0], 0
    for index, (source_length, target_length) in enumerate(
        zip(source[order].tolist(), target[order].tolist(), strict=True)
    ):
        longest = max(longest, source_length)
        size = index + 1 - cuts[-1]
        if size > 1 and size * (longest + target_length) > 2 * batch_tokens:
            cuts.append(index)
            longest = source_length
    return np.split(order, cuts[1:])


class Lane(IterableDataset[Batch]):
    """An endless stream of batches from one share of the corpus.

    An update takes one batch from each lane. It makes no difference whether the lanes are in one
    process (gradient accumulation) or in several (data parallelism).
    """

    def __init__(
        self,
        batcher: Batcher,
        weights: NDArray[np.float32],
        seed: int,
        share: tuple[int, int],
        start: Position,
    ) -> None:
        """`share` is this lane's index and the number of lanes."""
        self._batcher, self._weights, self._seed = batcher, weights, seed
        self._index, self._lanes = share
        self._start = start

    def __iter__(self) -> Iterator[Batch]:
        for epoch in count(self._start.epoch):
            for pool, sentences in enumerate(self._pools(epoch)):
                if (epoch, pool) < self._start[:2]:
                    continue
                random = Random(f"{self._seed} {self._index} {epoch} {pool}")
                for index, batch in enumerate(self._batcher.batches(sentences, random)):
                    if (epoch, pool, index) >= self._start:
                        yield batch._replace(following=Position(epoch, pool, index + 1))

    def _pools(self, epoch: int) -> list[Indices]:
        generator = np.random.default_rng([self._seed, epoch])
        # A weight of 2.3 shows a pair twice, and a third time with probability 0.3.
        repeats = (self._weights + generator.random(len(self._weights))).astype(np.int64)
        shuffled = generator.permutation(np.repeat(np.arange(len(repeats)), repeats))
        share = shuffled[self._index :: self._lanes].copy()
        return np.array_split(share, -(-len(share) // _POOL_SENTENCES)) if len(share) else []


def prefetched(lane: Lane, pin_memory: bool) -> Iterator[Batch]:
    """The same batches, made ahead of time in another process."""
    loader = DataLoader(
        lane,
        batch_size=None,
        num_workers=1,
        prefetch_factor=_PREFETCHED_BATCHES,
        pin_memory=pin_memory,
        worker_init_fn=_ignore_ctrl_c,
    )
    return iter(loader)


def _ignore_ctrl_c(_: int) -> None:
    """The trainer finishes its step first, and needs batches until then."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
