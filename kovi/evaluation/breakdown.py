"""A closer look at a comparison. Every list of figures has one for each of its rows."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from kovi.config.names import Variant
from kovi.evaluation.accuracy import homograph_cases, number_cases
from kovi.evaluation.comparison import Comparison
from kovi.evaluation.metrics import Sacre, count, metrics_for, scores
from kovi.text.analysis import analyze_lines
from kovi.text.tokens import render

_LENGTH_BUCKETS = 4
_EXAMPLES = 8


class Column(NamedTuple):
    title: str
    cases: int
    """How many lines, numbers or homographs the figures rest on."""
    figures: list[float]


class Example(NamedTuple):
    line: int
    analysis: str
    chrf: list[float]


def bleu_by_length(comparison: Comparison) -> list[Column]:
    """BLEU on about equal shares of the test set, by the number of words in the source."""
    bleu = metrics_for(comparison.test.direction.target)["bleu"]
    lengths = np.array([len(source.split()) for source in comparison.test.sources])
    edges = np.quantile(lengths, np.arange(1, _LENGTH_BUCKETS) / _LENGTH_BUCKETS)
    buckets = np.searchsorted(edges, lengths)
    columns = []
    for bucket in np.unique(buckets):
        lines = buckets == bucket
        span = "–".join(map(str, sorted({lengths[lines].min(), lengths[lines].max()})))
        counts = (row.estimates["bleu"].counts[:, lines] for row in comparison.rows)
        columns.append(Column(span, int(lines.sum()), [fmean(scores(bleu, c)) for c in counts]))
    return columns


def accuracies(comparison: Comparison) -> list[Column]:
    """Percentages, of those checks that the test set has cases for."""
    homographs = list(homograph_cases(comparison.test))
    checks: dict[str, list[Callable[[Sequence[str]], bool]]] = {
        "numbers kept": [case.is_right for case in number_cases(comparison.test)],
        "right sense": [case.is_right for case in homographs],
        "wrong sense": [case.is_confused for case in homographs],
    }
    columns = []
    for title, cases in checks.items():
        if cases:
            shares = [
                100 * fmean(holds(output.lines) for output in row.outputs for holds in cases)
                for row in comparison.rows
            ]
            columns.append(Column(title, len(cases), shares))
    return columns


def examples(comparison: Comparison, sense_model: Path) -> list[Example]:
    """The lines on which chrF++ differs most between the rows' first seeds."""
    test = comparison.test
    chrf = metrics_for(test.direction.target)["chrf"]
    by_row = (row.estimates["chrf"].counts[0].tolist() for row in comparison.rows)
    by_line = np.array([list(map(chrf.score, counts)) for counts in by_row]).T
    # Unweighted, the widest gaps would all be lines of one or two words.
    gaps = np.ptp(by_line, axis=1) * np.sqrt(list(map(len, test.references)))
    lines = np.argsort(-gaps, kind="stable")[:_EXAMPLES].tolist()
    fullest = max((row.variant for row in comparison.rows), key=list(Variant).index)
    sources, given = [test.sources[n] for n in lines], [test.given[n] for n in lines]
    analyses = analyze_lines(sources, test.direction.source, fullest, sense_model, given)
    return [
        Example(line, render(tokens, fullest), by_line[line].tolist())
        for line, tokens in zip(lines, analyses, strict=True)
    ]


def bleu_as_tokens(comparison: Comparison, sense_model: Path) -> list[Column]:
    """What BLEU would be if output and reference were written in each variant's own notation."""
    test = comparison.test

    @cache
    def notation(variant: Variant, lines: tuple[str, ...]) -> list[str]:
        analyses = analyze_lines(lines, test.direction.target, variant, sense_model)
        return [render(tokens, variant) for tokens in analyses]

    columns = []
    for title, tokeniser in [("tokens as they are", "none"), ("tokens through 13a", "13a")]:
        bleu, figures = Sacre(BLEU(tokenize=tokeniser)), []
        for row in comparison.rows:
            references = notation(row.variant, tuple(test.references))
            outputs = [notation(row.variant, tuple(output.lines)) for output in row.outputs]
            figures.append(fmean(scores(bleu, count(bleu, references, outputs))))
        columns.append(Column(title, len(test.sources), figures))
    return columns
