from collections import Counter
from itertools import islice, takewhile

import numpy as np
import pytest
import torch

from kovi.config.experiment import load_experiment
from kovi.pipeline.layout import Layout
from kovi.pipeline.starting_point import starting_point
from kovi.pipeline.train import Run
from kovi.training import batches
from kovi.training.batches import Lane, Position, prefetched
from kovi.training.workers import find_workers


@pytest.fixture(scope="module")
def data(tiny_config):
    experiment = load_experiment(tiny_config)
    run = Run(Layout(experiment), experiment.systems()[0])
    return run.trainer(starting_point(*run), find_workers(experiment.training)).data


def lane(data, start=Position(), share=(0, 1), weights=None):  # noqa: B008
    return Lane(data.train, data.weights if weights is None else weights, 1, share, start)


def epoch(stream, number=0):
    return list(takewhile(lambda batch: batch.following.epoch == number, stream))


def texts(data, some):
    join = data.train.target.vocabulary.subwords.join
    return Counter(join(row) for batch in some for row in batch.target[..., 0].tolist())


def same(first, second):
    return all(
        torch.equal(a.source, b.source) and torch.equal(a.target, b.target)
        for a, b in zip(first, second, strict=True)
    )


def test_each_epoch_has_every_pair_once_and_cuts_it_afresh(data):
    first, second = epoch(lane(data)), epoch(lane(data, Position(1)), 1)
    assert texts(data, first) == texts(data, second)
    assert texts(data, first).total() == len(data.weights)
    assert sum(batch.tokens for batch in first) != sum(batch.tokens for batch in second)
    assert all(b.source[..., 0].numel() + b.target[..., 0].numel() <= 600 for b in first)


def test_lanes_share_an_epoch_out(data):
    shares = [batch for index in range(3) for batch in epoch(lane(data, share=(index, 3)))]
    assert texts(data, shares) == texts(data, epoch(lane(data)))


def test_weights_repeat_and_thin_pairs(data):
    weights = np.zeros_like(data.weights)
    weights[0], weights[1:201] = 3, 0.5
    seen = texts(data, epoch(lane(data, weights=weights)))
    assert max(seen.values()) == 3
    assert 80 < seen.total() < 125


def test_a_lane_goes_on_from_any_position(data, monkeypatch):
    monkeypatch.setattr(batches, "_POOL_SENTENCES", 100)
    whole = list(islice(lane(data), 45))
    assert whole[-1].following.epoch > 0
    for index in range(0, 40, 3):
        assert same(islice(lane(data, whole[index].following), 5), whole[index + 1 : index + 6])


def test_prefetching_gives_the_same_batches(data):
    assert same(islice(prefetched(lane(data), pin_memory=False), 30), islice(lane(data), 30))
