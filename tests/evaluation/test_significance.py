import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from kovi.evaluation import significance
from kovi.evaluation.metrics import DLRatio
from kovi.evaluation.significance import compare, estimate


def test_one_output_as_both_systems_has_p_1(sentences, corrupt):
    output = corrupt(sentences["vi"], 0.2)
    baseline, same = compare("vi", sentences["vi"], [[output], [output]])
    assert {(found.delta, found.p) for found in baseline.values()} == {(None, None)}
    assert {(found.delta, found.p) for found in same.values()} == {(0, 1)}


def test_a_clear_gain_and_a_clear_loss_are_both_significant(sentences, corrupt):
    systems = [[corrupt(sentences["vi"], rate)] for rate in (0.2, 0.02, 0.6)]
    _, better, worse = compare("vi", sentences["vi"], systems)
    assert better["bleu"].delta > 0 > worse["bleu"].delta
    assert better["ter"].delta < 0 < worse["ter"].delta
    assert all(found.p < 0.01 for found in [*better.values(), *worse.values()])


def test_the_interval_is_sacrebleus(sentences, corrupt):
    output = corrupt(sentences["vi"], 0.2)
    found = compare("vi", sentences["vi"], [[output]])[0]["bleu"]
    theirs = BLEU().corpus_score(output, [sentences["vi"]], n_bootstrap=1000)
    assert (found.high - found.low) / 2 == pytest.approx(theirs._ci, abs=1e-3)


def test_seeds_are_averaged():
    runs = np.array([[[edits, 10.0]] * 5 for edits in (1, 2, 3)])
    (found,) = estimate(DLRatio(), [runs])
    assert found[:4] == pytest.approx((20, 20, 20, 10))


def test_the_test_is_paired():
    # A small gain on every line, far inside the spread between lines.
    edits = np.random.default_rng(0).integers(1, 90, 40)
    systems = [np.stack([edits - gain, np.full(40, 100.0)], 1)[None] for gain in (0, 1)]
    baseline, better = estimate(DLRatio(), systems)
    assert baseline.low < better.score < baseline.high
    assert better.p < 0.01


def test_equally_good_systems_are_told_apart_one_time_in_twenty(monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 100)
    edits = np.random.default_rng(0).integers(0, 30, (400, 2, 1, 100))
    trials = np.stack([edits, np.full(edits.shape, 50.0)], -1)
    false_alarms = np.mean([estimate(DLRatio(), pair)[1].p < 0.05 for pair in trials])
    assert 0.02 < false_alarms < 0.08
