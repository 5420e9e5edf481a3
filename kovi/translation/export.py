"""A trained Transformer as a CTranslate2 model. Its vocabularies are the ids, written out."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec, common_spec
from torch import Tensor, nn

from kovi.nn.network import Network
from kovi.nn.symbols import BOS, EOS, MAX_PIECES, UNK
from kovi.nn.transformer import positions


def export(network: Network, folder: Path, quantization: str = "int8") -> None:
    model: Any = network
    settings = network.settings
    spec = TransformerSpec.from_config(
        (settings.encoder_layers, settings.decoder_layers),
        settings.heads,
        num_source_embeddings=len(network.source_embeddings),
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    for embeddings, table in zip(spec.encoder.embeddings, model.source_embeddings, strict=True):
        embeddings.weight = _array(table.weight)
        spec.register_source_vocabulary([str(index) for index in range(table.num_embeddings)])
    spec.decoder.embeddings.weight = _array(network.target_embedding.weight)
    spec.decoder.projection.weight = _array(network.target_embedding.weight)
    spec.register_target_vocabulary(
        [str(i) for i in range(network.target_embedding.num_embeddings)]
    )

    for stack, layers, norm in (
        (spec.encoder, model.encoder, model.encoder_norm),
        (spec.decoder, model.decoder, model.decoder_norm),
    ):
        stack.position_encodings.encodings = _array(positions(MAX_PIECES + 1, settings.width))
        _fill_norm(stack.layer_norm, norm)
        for layer_spec, layer in zip(stack.layer, layers, strict=True):
            _fill_layer(layer_spec, layer)

    spec.config.unk_token, spec.config.eos_token = str(UNK), str(EOS)
    spec.config.bos_token = spec.config.decoder_start_token = str(BOS)
    spec.validate()
    spec.optimize(quantization)
    folder.mkdir()
    spec.save(str(folder))


def _fill_layer(spec: Any, layer: Any) -> None:
    _fill_sublayer(spec.self_attention, spec.self_attention.linear, layer.self_attention)
    _fill_sublayer(spec.ffn, [spec.ffn.linear_0, spec.ffn.linear_1], layer.feed_forward)
    if hasattr(layer, "cross_attention"):
        query, memory, output = spec.attention.linear
        _fill_sublayer(spec.attention, [query, output], layer.cross_attention)
        memory.weight = _array(layer.cross_attention.memory.weight)


def _fill_sublayer(spec: Any, linears: list[Any], sublayer: Any) -> None:
    _fill_norm(spec.layer_norm, sublayer.norm)
    for linear_spec, linear in zip(linears, (sublayer.input, sublayer.output), strict=True):
        linear_spec.weight = _array(linear.weight)


def _fill_norm(spec: Any, norm: nn.LayerNorm) -> None:
    spec.gamma = _array(norm.weight)
    spec.beta = np.zeros(norm.normalized_shape, np.float32)


def _array(tensor: Tensor) -> Any:
    return tensor.detach().cpu().numpy().copy()
