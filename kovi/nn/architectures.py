"""The networks by name."""

from collections.abc import Sequence

from kovi.config.system import ModelSettings
from kovi.nn.network import Network
from kovi.nn.rnn import Rnn
from kovi.nn.transformer import Transformer


def build_network(
    settings: ModelSettings, source_sizes: Sequence[int], target_sizes: Sequence[int]
) -> Network:
    kind = Rnn if settings.architecture == "rnn" else Transformer
    return kind(settings, source_sizes, target_sizes)
