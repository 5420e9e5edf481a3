"""Sentence alignment: the best path of matches and skips through two documents.

Anchors are found from coarse to fine, each round looking only between those of the last. The full
search then runs in the narrow corridor that they leave, so the time is about n log n even where a
whole chapter is missing.
"""

from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kovi.bitext.evidence import Evidence, Scores
from kovi.config.names import Lang
from kovi.text.korean import kiwi
from kovi.text.normalize import normalize
from kovi.text.sentences import split_sentences, wrapped_paragraphs

Indices = NDArray[np.intp]

# The log prior of matching so many Korean sentences with so many Vietnamese ones, against
# skipping them all.
_SHAPES = {(1, 1): 3, (1, 2): 2, (2, 1): 2, (2, 2): -1}
_SHAPES |= {(1, 3): 0, (3, 1): 0, (1, 4): -2, (4, 1): -2}
_ACROSS_PARAGRAPHS = -2.0
_ANCHOR_ODDS = 3.0
_LONE_ODDS = 5.0
_REFINEMENT = 4
# How far the path may stray from the line between two anchors, in probes.
_REACH = 16


class Aligned(NamedTuple):
    ko: str
    vi: str
    score: float
    """The probability that the two match, from their text alone and at even odds beforehand."""


class Document(NamedTuple):
    sentences: list[str]
    paragraphs: Indices
    """The number of each sentence's paragraph."""


def read_document(text: str, lang: Lang) -> Document:
    groups = wrapped_paragraphs("\n".join(normalize(line, lang) for line in text.splitlines()))
    join = kiwi().glue if lang == "ko" and _breaks_words(groups) else " ".join
    split = [split_sentences(join(lines), lang) for lines in groups]
    return Document(
        [sentence for paragraph in split for sentence in paragraph],
        np.repeat(np.arange(len(split)), np.fromiter(map(len, split), np.intp)),
    )


def _breaks_words(groups: list[list[str]]) -> bool:
    """Whether Korean lines break between any two syllables, as print allows, or only at spaces."""
    sample = list(islice((lines for group in groups for lines in pairwise(group)), 200))
    spaces = sum(kiwi().glue(lines, return_space_insertions=True)[1][0] for lines in sample)
    # Kiwi finds a space at 19 in 20 of the breaks of the second kind, and half of the first.
    return spaces < 0.8 * len(sample) - 0.5


def align_texts(ko_text: str, vi_text: str, encoder: str | None = None) -> list[Aligned]:
    """The matching sentences of two raw texts, in order. `encoder` names an embedding model."""
    ko, vi = read_document(ko_text, "ko"), read_document(vi_text, "vi")
    if not (ko.sentences and vi.sentences):
        return []
    evidence = Evidence(ko.sentences, vi.sentences, encoder)
    anchors = _find_anchors(evidence, len(ko.sentences), len(vi.sentences))
    beads, odds = _best_beads(evidence, anchors, ko, vi)
    return [
        Aligned(" ".join(ko.sentences[top:bottom]), " ".join(vi.sentences[left:right]), score)
        for (top, bottom, left, right), score in zip(beads, expit(odds).tolist(), strict=True)
    ]


def _find_anchors(evidence: Evidence, height: int, width: int) -> Indices:
    """The rows (Korean) and columns (Vietnamese) of likely matches, in order, and two corners."""
    anchors = corners = np.array([[-1, 0], [height, width - 1]])
    strides = [1]
    while strides[-1] * _REACH < height:
        strides.append(strides[-1] * _REFINEMENT)
    for stride in reversed(strides):
        rows, columns = _corridor(anchors, np.arange(stride // 2, height, stride), _REACH * stride)
        beads = np.column_stack([rows, rows + 1, columns, columns + 1])
        chain = _heaviest_chain(beads, evidence.odds(rows, columns) - _ANCHOR_ODDS)
        anchors = np.vstack([corners[0], beads[chain, ::2], corners[1]])
    return anchors


def _corridor(anchors: Indices, rows: Indices, reach: int) -> tuple[Indices, Indices]:
    """The cells of `rows` that lie near the anchors, allowing for a wrong one on either side."""
    anchor_rows, anchor_columns = anchors.T
    first = np.maximum(
        anchor_columns.take(np.searchsorted(anchor_rows, rows) - 2, mode="clip"),
        np.interp(rows - reach, anchor_rows, anchor_columns).astype(np.intp) - reach,
    )
    last = np.minimum(
        anchor_columns.take(np.searchsorted(anchor_rows, rows, side="right") + 1, mode="clip"),
        np.interp(rows + reach, anchor_rows, anchor_columns).astype(np.intp) + reach,
    )
    widths = last - first + 1
    starts = np.cumsum(widths) - widths
    return np.repeat(rows, widths), np.arange(widths.sum()) - np.repeat(starts - first, widths)


def _best_beads(
    evidence: Evidence, anchors: Indices, ko: Document, vi: Document
) -> tuple[Indices, Scores]:
    """The best chain among the beads of every shape that start in the corridor, and their odds."""
    cells = _corridor(anchors, np.arange(len(ko.sentences)), _REACH)
    candidates = []
    for (height, width), prior in _SHAPES.items():
        fits = (cells[0] + height <= len(ko.sentences)) & (cells[1] + width <= len(vi.sentences))
        rows, columns = cells[0][fits], cells[1][fits]
        odds = evidence.odds(rows, columns, height, width)
        breaks = ko.paragraphs[rows + height - 1] - ko.paragraphs[rows]
        breaks += vi.paragraphs[columns + width - 1] - vi.paragraphs[columns]
        gains = odds + prior + _ACROSS_PARAGRAPHS * breaks
        beads = np.column_stack([rows, rows + height, columns, columns + width])
        candidates.append((beads, odds, gains))
    beads, odds, gains = map(np.concatenate, zip(*candidates, strict=True))
    chain = _heaviest_chain(beads, gains)
    chain = chain[~_is_alone(beads[chain]) | (odds[chain] > _LONE_ODDS)]
    return beads[chain], odds[chain]


def _is_alone(beads: Indices) -> NDArray[np.bool_]:
    """Whether text is skipped before and after each bead, as around a chance match."""
    ends = np.vstack([[0, 0], beads[:, 1::2]])
    apart = (beads[:, ::2] - ends[:-1]).sum(axis=1) > 2
    return apart & np.append(apart[1:], True)


def _heaviest_chain(beads: Indices, gains: Scores) -> Indices:
    """The beads, each below and to the right of the last, whose gains add up to the most.

    A bead is a row of top, bottom, left and right. What lies between beads is skipped, at no cost.
    """
    useful = np.flatnonzero(gains > 0)
    tops, bottoms, lefts, rights = beads[useful].T.tolist()
    # A Fenwick tree gives the best chain that ends by a column: its total and its last bead.
    tree = [(0.0, -1)] * (max(rights, default=0) + 1)
    totals: dict[int, float] = {}
    previous = {}
    unfinished = sorted(range(len(useful)), key=bottoms.__getitem__, reverse=True)
    for bead in sorted(range(len(useful)), key=tops.__getitem__):
        while bottoms[unfinished[-1]] <= tops[bead]:
            finished = unfinished.pop()
            node = rights[finished]
            while node < len(tree):
                tree[node] = max(tree[node], (totals[finished], finished))
                node += node & -node
        best, node = tree[0], lefts[bead]
        while node:
            best = max(best, tree[node])
            node &= node - 1
        totals[bead], previous[bead] = best[0] + float(gains[useful[bead]]), best[1]
    chain = [max(totals, key=totals.__getitem__, default=-1)]
    while chain[-1] >= 0:
        chain.append(previous[chain[-1]])
    return useful[chain[-2::-1]]
