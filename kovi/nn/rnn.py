"""The paper's model: a bidirectional LSTM encoder, additive attention and input feeding."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kovi.config.system import ModelSettings
from kovi.nn.network import Network, State
from kovi.nn.recurrent_product import RecurrentProduct
from kovi.nn.symbols import PAD


class BidirectionalLayer(nn.Module):
    """Two one-way LSTMs. A packed sequence would be simpler, but has no fast kernel on a CPU."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, x: Tensor, mirror: Tensor) -> Tensor:
        def reverse(sentences: Tensor) -> Tensor:
            return sentences.flatten(0, 1).index_select(0, mirror).unflatten(0, x.shape[:2])

        return torch.cat([self.rightward(x)[0], reverse(self.leftward(reverse(x))[0])], dim=2)


def _mirror(mask: Tensor) -> Tensor:
    """Flat indices that reverse each sentence and leave its padding at the end."""
    batch, length = mask.shape
    position = torch.arange(length, device=mask.device)
    within = torch.where(mask, mask.sum(1, keepdim=True) - 1 - position, position)
    return (within + length * torch.arange(batch, device=mask.device)[:, None]).flatten()


def _lstm_cell(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    # One sigmoid serves all four gates, since tanh(x) = 2 sigmoid(2x) - 1 and weights absorb the 2.
    write, keep, show, candidate = gates.sigmoid().chunk(4, dim=1)
    cell = torch.addcmul(keep * cell, write, candidate - 0.5, value=2)
    return show * cell.tanh(), cell


class Rnn(Network):
    def __init__(
        self, settings: ModelSettings, source_sizes: Sequence[int], target_sizes: Sequence[int]
    ) -> None:
        super().__init__(settings, source_sizes, target_sizes)
        width, layers = settings.width, settings.decoder_layers
        self.encoder = nn.ModuleList(
            BidirectionalLayer(width) for _ in range(settings.encoder_layers)
        )
        # The first layer's view of the previous piece needs no recurrence, so it is kept apart.
        self.piece_gates = nn.Linear(width, 4 * width, bias=False)
        self.gates = nn.ParameterList(_matrix(2 * width, 4 * width) for _ in range(layers))
        self.gate_biases = nn.ParameterList(torch.zeros(4 * width) for _ in range(layers))
        self.key = nn.Linear(width, width)
        self.query = _matrix(width, width)
        self.score = nn.Parameter(torch.randn(width) * width**-0.5)
        self.combine = _matrix(2 * width, width)

    def encode(self, source: Tensor) -> State:
        mask = source[..., 0] != PAD
        mirror = _mirror(mask)
        memory = self.embed_source(source)
        for layer in self.encoder:
            memory = layer(self.dropout(memory), mirror)
        # Decoding starts from the last state of each direction.
        rightward, leftward = memory.chunk(2, dim=2)
        last = rightward[torch.arange(len(mask), device=mask.device), mask.sum(1) - 1]
        start = torch.cat([last, leftward[:, 0]], dim=1)
        state = {"memory": memory, "keys": self.key(memory), "feed": torch.zeros_like(start)}
        state["padding"] = torch.where(mask, 0.0, -torch.inf)
        for layer_index in range(len(self.gates)):
            state |= {f"hidden{layer_index}": start, f"cell{layer_index}": torch.zeros_like(start)}
        return state

    def decode(self, previous: Tensor, state: State) -> tuple[Tensor, State]:
        """The new state also has `attention`, [batch, steps, source length]."""
        state = dict(state)
        layers = [RecurrentProduct(matrix) for matrix in self.gates]
        query, combine, read = map(RecurrentProduct, (self.query, self.combine, state["memory"]))
        outputs, attention = [], []
        for piece_gates in self._piece_gates(previous.T):
            below = state["feed"]
            for index, layer in enumerate(layers):
                gates = layer(torch.cat([below, state[f"hidden{index}"]], dim=1))
                gates += self.gate_biases[index] if index else piece_gates
                hidden, state[f"cell{index}"] = _lstm_cell(gates, state[f"cell{index}"])
                state[f"hidden{index}"] = hidden
                below = self.dropout(hidden) if index + 1 < len(layers) else hidden
            scores = (state["keys"] + query(below)[:, None]).tanh_() @ self.score
            attention.append((scores + state["padding"]).softmax(1)[:, None])
            context = read(attention[-1]).squeeze(1)
            state["feed"] = self.dropout(combine(torch.cat([context, below], dim=1)).tanh())
            outputs.append(state["feed"])
        state["attention"] = torch.cat(attention, dim=1)
        return torch.stack(outputs, dim=1), state

    def _piece_gates(self, pieces: Tensor) -> Tensor:
        """Most pieces of a batch are repeats, so each distinct one is projected once."""
        distinct, places = pieces.unique(return_inverse=True)
        gates = self.piece_gates(self.embed_target(distinct)) + self.gate_biases[0]
        return nn.functional.embedding(places, gates)


def _matrix(inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(inputs, outputs) * inputs**-0.5)
