"""Scores with confidence intervals, and the paired bootstrap test against a baseline."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kovi.config.names import Lang
from kovi.evaluation.metrics import Counts, Metric, count, metrics_for, scores

RESAMPLES = 1000
LEVEL = 0.05
_SEED = 12345  # sacreBLEU's, so that the intervals are the ones it gives


class Estimate(NamedTuple):
    score: float
    """The mean over the system's runs, one for each seed."""
    low: float
    high: float
    """The 95% interval over resampled test sets."""
    sd: float | None
    """The standard deviation over runs, if there are several."""
    delta: float | None
    p: float | None
    """The difference from the baseline and its two-sided p-value; None for the baseline itself."""
    counts: Counts


def compare(
    lang: Lang, references: Sequence[str], systems: Sequence[Sequence[Sequence[str]]]
) -> list[dict[str, Estimate]]:
    """Each system's estimates by metric, from its runs' outputs. The first is the baseline."""
    outputs = [output for runs in systems for output in runs]
    bounds = np.cumsum([len(runs) for runs in systems])[:-1]
    by_metric = {
        key: estimate(metric, np.split(count(metric, references, outputs), bounds))
        for key, metric in metrics_for(lang).items()
    }
    return [dict(zip(by_metric, row, strict=True)) for row in zip(*by_metric.values(), strict=True)]


def estimate(metric: Metric, systems: Sequence[Counts]) -> list[Estimate]:
    resampled = [_resample(metric, counts) for counts in systems]
    estimates: list[Estimate] = []
    for counts, samples in zip(systems, resampled, strict=True):
        runs = scores(metric, counts)
        tail = round(RESAMPLES * LEVEL / 2)
        low, high = np.sort(samples)[[tail, -tail - 1]].tolist()
        delta = p = None
        if estimates:
            delta = fmean(runs) - estimates[0].score
            p = _p_value(delta, samples - resampled[0])
        spread = stdev(runs) if len(runs) > 1 else None
        estimates.append(Estimate(fmean(runs), low, high, spread, delta, p, counts))
    return estimates


def _resample(metric: Metric, counts: Counts) -> NDArray[np.float64]:
    """The score on test sets drawn with replacement. One seed makes every system's draws alike."""
    generator, lines = np.random.default_rng(_SEED), counts.shape[1]
    draws = (generator.integers(lines, size=lines) for _ in range(RESAMPLES))
    totals = (np.bincount(draw, minlength=lines) @ counts for draw in draws)
    return np.array([fmean(map(metric.score, runs.tolist())) for runs in totals])


def _p_value(delta: float, resampled: NDArray[np.float64]) -> float:
    """How often resampling alone moves the difference, either way, by as much as was observed."""
    as_extreme = np.abs(resampled - resampled.mean()) >= abs(delta)
    return (int(as_extreme.sum()) + 1) / (len(resampled) + 1)
