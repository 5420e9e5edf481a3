"""A pre-norm Transformer without biases, in the layout that CTranslate2 runs."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn

from kovi.config.system import ModelSettings
from kovi.nn.dropout import Dropout
from kovi.nn.network import Network, State
from kovi.nn.positions import rotate, sinusoids
from kovi.nn.symbols import PAD


class Sublayer(nn.Module):
    """x + output(f(input(norm(x)))), where a subclass supplies f."""

    def __init__(self, settings: ModelSettings, inputs: int, outputs: int) -> None:
        super().__init__()
        self.heads = settings.heads
        self.norm = nn.LayerNorm(settings.width, bias=False)
        self.input = nn.Linear(settings.width, inputs, bias=False)
        self.output = nn.Linear(outputs, settings.width, bias=False)
        self.dropout = Dropout(settings.dropout)
        # Each layer starts as the identity, which lets training begin at a high rate.
        nn.init.zeros_(self.output.weight)

    def add(self, x: Tensor, update: Tensor) -> Tensor:
        return x + self.dropout(self.output(update))

    def split_heads(self, x: Tensor, parts: int) -> list[Tensor]:
        """[batch, length, parts * width] to `parts` of [batch, heads, length, head width]."""
        return [part.transpose(1, 2) for part in x.unflatten(2, (parts, self.heads, -1)).unbind(2)]


def _attend(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, causal: bool = False
) -> Tensor:
    # On a CPU, the kernel for sentences is several times slower in bfloat16.
    with torch.autocast("cpu", enabled=False):
        if query.is_cpu:
            query, key, value = query.float(), key.float(), value.float()
        mixed = nn.functional.scaled_dot_product_attention(
            query, key, value, mask, is_causal=causal
        )
    return mixed.transpose(1, 2).flatten(2)


class FeedForward(Sublayer):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings, settings.feed_forward, settings.feed_forward)

    def forward(self, x: Tensor) -> Tensor:
        # In two dimensions the product is no view, so ReLU can overwrite it without a copy.
        inner = self.input(self.norm(x).flatten(0, 1)).relu_()
        return self.add(x, inner.unflatten(0, x.shape[:2]))


class SelfAttention(Sublayer):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings, 3 * settings.width, settings.width)
        self.is_rotary = settings.positions == "rotary"

    def project(self, x: Tensor, start: int = 0) -> list[Tensor]:
        """The query, key and value of the positions from `start` on."""
        projected = self.input(self.norm(x))
        if self.is_rotary:
            projected = rotate(projected, self.heads, start)
        return self.split_heads(projected, 3)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.project(x)
        return self.add(x, _attend(query, key, value, mask))

    def causal(self, x: Tensor, state: State, name: str) -> Tensor:
        """Attend to earlier positions, whose keys and values `state` keeps under `name`."""
        has_past = f"{name}.key" in state
        query, key, value = self.project(x, state[f"{name}.key"].size(2) if has_past else 0)
        if has_past:
            key = torch.cat([state[f"{name}.key"], key], dim=2)
            value = torch.cat([state[f"{name}.value"], value], dim=2)
        state[f"{name}.key"], state[f"{name}.value"] = key, value
        return self.add(x, _attend(query, key, value, None, causal=not has_past))


class CrossAttention(Sublayer):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings, settings.width, settings.width)
        self.memory = nn.Linear(settings.width, 2 * settings.width, bias=False)

    def remember(self, memory: Tensor, name: str) -> State:
        key, value = self.split_heads(self.memory(memory), 2)
        return {f"{name}.key": key, f"{name}.value": value}

    def forward(self, x: Tensor, state: State, name: str) -> Tensor:
        query = self.input(self.norm(x)).unflatten(2, (self.heads, -1)).transpose(1, 2)
        key, value = state[f"{name}.key"], state[f"{name}.value"]
        return self.add(x, _attend(query, key, value, state["mask"]))


class EncoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.self_attention = SelfAttention(settings)
        self.feed_forward = FeedForward(settings)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        return self.feed_forward(self.self_attention(x, mask))


class DecoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings, index: int) -> None:
        super().__init__()
        self.index = index
        self.self_attention = SelfAttention(settings)
        self.cross_attention = CrossAttention(settings)
        self.feed_forward = FeedForward(settings)

    def remember(self, memory: Tensor) -> State:
        return self.cross_attention.remember(memory, f"source{self.index}")

    def forward(self, x: Tensor, state: State) -> Tensor:
        x = self.self_attention.causal(x, state, f"target{self.index}")
        return self.feed_forward(self.cross_attention(x, state, f"source{self.index}"))


class Transformer(Network):
    def __init__(
        self, settings: ModelSettings, source_sizes: Sequence[int], target_sizes: Sequence[int]
    ) -> None:
        super().__init__(settings, source_sizes, target_sizes)
        self.encoder = nn.ModuleList(EncoderLayer(settings) for _ in range(settings.encoder_layers))
        self.decoder = nn.ModuleList(
            DecoderLayer(settings, index) for index in range(settings.decoder_layers)
        )
        self.encoder_norm = nn.LayerNorm(settings.width, bias=False)
        self.decoder_norm = nn.LayerNorm(settings.width, bias=False)
        # At full gain, tied embeddings would start out sure that each piece repeats itself.
        nn.init.constant_(self.decoder_norm.weight, 0.3)

    def encode(self, source: Tensor) -> State:
        state = {"mask": (source[..., 0] != PAD)[:, None, None]}
        x = self._place(self.embed_source(source), start=0)
        for layer in self.encoder:
            x = layer(x, state["mask"])
        memory = self.encoder_norm(x)
        for layer in self.decoder:
            state |= cast(DecoderLayer, layer).remember(memory)
        return state

    def decode(self, previous: Tensor, state: State) -> tuple[Tensor, State]:
        state = dict(state)
        start = state["target0.key"].size(2) if "target0.key" in state else 0
        x = self._place(self.embed_target(previous), start)
        for layer in self.decoder:
            x = layer(x, state)
        return self.decoder_norm(x), state

    def _place(self, x: Tensor, start: int) -> Tensor:
        if self.settings.positions == "sinusoidal":
            x = x + sinusoids(start + x.size(1), x.size(2), x.device)[start:]
        return self.dropout(x)
