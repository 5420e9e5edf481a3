"""The vocabularies and weights that a system's training starts from."""

from typing import NamedTuple

import numpy as np
import torch

from kovi.config.names import SIDES, Side
from kovi.config.system import System
from kovi.encoding.analysed import AnalysedSplit
from kovi.encoding.piece_vectors import narrow
from kovi.encoding.subwords import Subwords
from kovi.encoding.vocabulary import Vocabulary
from kovi.nn.architectures import build_network
from kovi.nn.network import Network
from kovi.pipeline.layout import Layout
from kovi.translation.folder import ModelFolder
from kovi.translation.lookup import find_parent


class StartingPoint(NamedTuple):
    system: System
    """As it is trained: fine-tuning takes the shape and subwords of the model it starts from."""
    vocabularies: tuple[Vocabulary, Vocabulary]
    network: Network


def starting_point(layout: Layout, system: System) -> StartingPoint:
    torch.manual_seed(system.seed)
    parent = find_parent(system)
    return _inherited(parent, system) if parent else _fresh(layout, system)


def _inherited(parent: ModelFolder, system: System) -> StartingPoint:
    shape = parent.system.model.model_copy(update={"dropout": system.model.dropout})
    cutting = parent.system.subwords.model_dump(include={"algorithm", "vocab_size"})
    subwords = system.subwords.model_copy(update=cutting)
    network = build_network(shape, parent.source.sizes, parent.target.sizes)
    network.load_state_dict(parent.network().state_dict())
    system = system.model_copy(update={"model": shape, "subwords": subwords})
    return StartingPoint(system, (parent.source, parent.target), network)


def _fresh(layout: Layout, system: System) -> StartingPoint:
    source, target = (_vocabulary(layout, system, side) for side in SIDES)
    network = build_network(system.model, source.sizes, target.sizes)
    if system.model.embeddings_from:
        tables = [np.load(layout.piece_vectors(system, side)) for side in SIDES]
        network.seed_embeddings(*map(torch.from_numpy, narrow(tables, system.model.width)))
    return StartingPoint(system, (source, target), network)


def _vocabulary(layout: Layout, system: System, side: Side) -> Vocabulary:
    counts = AnalysedSplit(layout.analysis(system, side), "train").counts()
    subwords = Subwords(layout.subwords(system, side).read_bytes())
    return Vocabulary.build(subwords, counts, system, side)
