"""What the two architectures share: factored embeddings, the tied output and the loss."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kovi.config.system import ModelSettings
from kovi.nn.dropout import Dropout
from kovi.nn.loss import projected_cross_entropy
from kovi.nn.symbols import BOS, PAD

State = dict[str, Tensor]
"""What decoding carries along. Every tensor is batch-first, so a search can reorder any of them."""

_NOISE_KEPT = 0.3


class Network(nn.Module, ABC):
    """Sentences are [batch, length, 1 + factors]: a piece id, then its factor ids."""

    def __init__(
        self, settings: ModelSettings, source_sizes: Sequence[int], target_sizes: Sequence[int]
    ) -> None:
        super().__init__()
        self.settings = settings
        width = settings.width
        self.source_embeddings = nn.ModuleList(nn.Embedding(size, width) for size in source_sizes)
        self.target_embedding = nn.Embedding(target_sizes[0], width)
        self.factor_heads = nn.ModuleList(nn.Linear(2 * width, size) for size in target_sizes[1:])
        self.dropout = Dropout(settings.dropout)

        pieces, *factors = self.source_embeddings.parameters()
        for table in (pieces, self.target_embedding.weight):
            nn.init.normal_(table, std=width**-0.5)
        # A factor starts as no change to its piece, so a rare sense adds no noise.
        for table in factors:
            nn.init.zeros_(table)

    @torch.no_grad()
    def seed_embeddings(self, source: Tensor, target: Tensor) -> None:
        """Start from vectors of length 1, where a piece has one."""
        tables = next(self.source_embeddings.parameters()), self.target_embedding.weight
        for table, vectors in zip(tables, (source, target), strict=True):
            # Some noise stays, to tell apart pieces that differ only in spacing or case.
            known = vectors.any(dim=1)
            table[known] = _NOISE_KEPT * table[known] + vectors[known]

    @abstractmethod
    def encode(self, source: Tensor) -> State: ...

    @abstractmethod
    def decode(self, previous: Tensor, state: State) -> tuple[Tensor, State]:
        """Read the pieces `previous` [batch, steps], and return [batch, steps, width].

        A state that has already read some pieces is advanced one step at a time.
        """

    def embed_source(self, source: Tensor) -> Tensor:
        pieces, *factors = (
            table(ids) for table, ids in zip(self.source_embeddings, source.unbind(2), strict=True)
        )
        return sum(factors, pieces) * self.settings.width**0.5

    def embed_target(self, pieces: Tensor) -> Tensor:
        return self.target_embedding(pieces) * self.settings.width**0.5

    def force(self, source: Tensor, pieces: Tensor) -> tuple[Tensor, State]:
        """Decode along the given target `pieces` [batch, length]."""
        previous = nn.functional.pad(pieces[:, :-1], (1, 0), value=BOS)
        return self.decode(previous, self.encode(source))

    def _predict(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """For each target token but padding: the state that predicts it, and its ids."""
        hidden, _ = self.force(source, target[..., 0])
        real = (target[..., 0] != PAD).flatten().nonzero()[:, 0]
        return hidden.flatten(0, 1).index_select(0, real), target.flatten(0, 1)[real]

    @torch.no_grad()
    def assess(self, source: Tensor, target: Tensor) -> tuple[float, int]:
        """The summed loss on the target's pieces, and how many of them are the first guess."""
        hidden, ids = self._predict(source, target)
        logits = (hidden @ self.target_embedding.weight.T).float()
        loss = nn.functional.cross_entropy(logits, ids[:, 0], reduction="sum")
        return float(loss), int((logits.argmax(1) == ids[:, 0]).sum())

    def forward(
        self, source: Tensor, target: Tensor, smoothing: float = 0.0, factor_weight: float = 0.0
    ) -> Tensor:
        """The loss, summed over the target's tokens."""
        hidden, ids = self._predict(source, target)
        pieces, *factors = ids.unbind(1)
        loss = projected_cross_entropy(hidden, self.target_embedding.weight, pieces, smoothing)
        if factors:
            # The heads see the chosen piece. They train the decoder, and decoding never runs them.
            seen = torch.cat([hidden, self.embed_target(pieces)], dim=1)
            for head, labels in zip(self.factor_heads, factors, strict=True):
                factor_loss = nn.functional.cross_entropy(head(seen), labels, reduction="sum")
                loss = loss + factor_weight * factor_loss
        return loss
