"""Embeddings that start from a multilingual encoder, so that a word lies near its translation."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from kovi.encoding.marks import unmark
from kovi.encoding.subwords import Subwords
from kovi.encoding.vocabulary import TokenType
from kovi.text.tokens import plain_pos

Vectors = NDArray[np.float32]

_CONJUGATED = ("VV", "VA", "VX")


def encode_pieces(
    subwords: Subwords,
    counts: Iterable[tuple[TokenType, int]],
    encode: Callable[[Sequence[str]], Vectors],
) -> Vectors:
    """[piece, dimension], centred. A piece that is no text, such as `</s>`, is all zeros."""
    commonest_pos = {token.text: token.pos for token, _ in sorted(counts, key=lambda row: row[1])}
    words = {}
    for index, piece in enumerate(subwords.pieces):
        if subwords.is_text(index) and (tokens := unmark(piece)):
            # An encoder knows 먹다, and not the bare stem.
            is_stem = plain_pos(commonest_pos.get(piece, "")) in _CONJUGATED
            words[index] = tokens[0].form + "다" * is_stem
    encoded = encode(list(words.values()))
    vectors = np.zeros((len(subwords), encoded.shape[1]), np.float32)
    vectors[list(words)] = encoded - encoded.mean(axis=0)
    return vectors


def narrow(tables: Sequence[Vectors], width: int) -> list[Vectors]:
    """Project both languages onto the same `width` principal axes, with rows of length 1 or 0."""
    joined = np.concatenate(tables)
    variances, axes = np.linalg.eigh(joined.T @ joined)
    # Half way to whitening, or a few broad axes would make all words look alike.
    projection = (axes / np.maximum(variances, 1e-6) ** 0.25)[:, -width:]
    projection = np.pad(projection, [(0, 0), (0, width - projection.shape[1])])
    projected = (table @ projection for table in tables)
    return [rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9) for rows in projected]
