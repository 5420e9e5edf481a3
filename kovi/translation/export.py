"""A Transformer as a CTranslate2 model, and back. Its vocabularies are the ids, written out."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch
from ctranslate2.specs import (
    TransformerDecoderSpec,
    TransformerEncoderSpec,
    TransformerSpec,
    common_spec,
)
from ctranslate2.specs.model_spec import index_spec
from torch import Tensor

from kovi.nn.network import Network
from kovi.nn.positions import sinusoids
from kovi.nn.symbols import BOS, EOS, MAX_PIECES, UNK

_DTYPES = ("<f4", "i1", "<i2", "<i4")


def export(network: Network, folder: Path, quantization: str = "int8") -> None:
    settings = network.settings
    # 0 means all of a head's dimensions.
    shared = {
        "num_heads": settings.heads,
        "rotary_dim": 0 if settings.positions == "rotary" else None,
    }
    encoder = TransformerEncoderSpec(
        settings.encoder_layers,
        num_source_embeddings=len(network.source_embeddings),
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
        **shared,
    )
    spec = TransformerSpec(encoder, TransformerDecoderSpec(settings.decoder_layers, **shared))
    for path, parameter in _variables(network):
        scope, _, name = path.rpartition("/")
        setattr(index_spec(spec, scope), name, _array(parameter))
        if name == "gamma":
            index_spec(spec, scope).beta = np.zeros(settings.width, np.float32)
    for stack in (spec.encoder, spec.decoder) if settings.positions == "sinusoidal" else ():
        stack.position_encodings.encodings = _array(sinusoids(MAX_PIECES + 1, settings.width))

    for table in network.source_embeddings.parameters():
        spec.register_source_vocabulary(list(map(str, range(len(table)))))
    spec.register_target_vocabulary(list(map(str, range(len(network.target_embedding.weight)))))
    spec.config.unk_token, spec.config.eos_token = str(UNK), str(EOS)
    spec.config.bos_token = spec.config.decoder_start_token = str(BOS)
    spec.validate()
    spec.optimize(quantization)
    folder.mkdir()
    spec.save(str(folder))


@torch.no_grad()
def load_export(network: Network, folder: Path) -> None:
    """Give `network` the weights of an export. That has no factor heads, so those stay."""
    with (folder / "model.bin").open("rb") as stream:
        stored = _read_variables(stream)
    for path, parameter in _variables(network):
        scale = stored.get(f"{path}_scale", np.ones(len(parameter), np.float32))
        parameter.copy_(torch.from_numpy((stored[path].T / scale).T))


def _variables(network: Any) -> Iterator[tuple[str, Tensor]]:
    """Each parameter under its CTranslate2 name."""
    for index, table in enumerate(network.source_embeddings):
        yield f"encoder/embeddings_{index}/weight", table.weight
    yield "decoder/embeddings/weight", network.target_embedding.weight
    yield "decoder/projection/weight", network.target_embedding.weight
    for stack in ("encoder", "decoder"):
        yield f"{stack}/layer_norm/gamma", getattr(network, f"{stack}_norm").weight
        for index, layer in enumerate(getattr(network, stack)):
            for name, sublayer in layer.named_children():
                renamed = {"cross_attention": "attention", "feed_forward": "ffn"}.get(name, name)
                scope = f"{stack}/layer_{index}/{renamed}"
                yield f"{scope}/layer_norm/gamma", sublayer.norm.weight
                linears = [
                    part for part in ("input", "memory", "output") if hasattr(sublayer, part)
                ]
                for number, part in enumerate(linears):
                    yield f"{scope}/linear_{number}/weight", getattr(sublayer, part).weight


def _read_variables(stream: IO[bytes]) -> dict[str, Any]:
    """The inverse of `ModelSpec._serialize`: CTranslate2 has no reader in Python."""

    def number(code: str = "I") -> int:
        return struct.unpack(f"<{code}", stream.read(struct.calcsize(code)))[0]

    def text() -> str:
        return stream.read(number("H"))[:-1].decode()

    _version, _spec, _revision = number(), text(), number()
    variables = {}
    for _ in range(number()):
        name, shape, dtype = text(), [number() for _ in range(number("B"))], _DTYPES[number("B")]
        variables[name] = np.frombuffer(stream.read(number()), dtype).reshape(shape)
    aliases = {text(): text() for _ in range(number())}
    for alias, name in aliases.items():
        variables |= {
            alias + end: variables[name + end] for end in ("", "_scale") if name + end in variables
        }
    return variables


def _array(tensor: Tensor) -> Any:
    return tensor.detach().cpu().numpy().copy()
