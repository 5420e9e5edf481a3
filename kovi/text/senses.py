"""Applying the sense tagger: a linear classifier per word, on one shared encoding of context.

`kovi.senses` trains it, and docs/senses.md explains the method.
"""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kovi.errors import KoviError
from kovi.files import BUNDLED_SENSES, atomic, check_format
from kovi.text.tokens import Token, plain_pos

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

FORMAT = 1

RADIUS = 12
OFFSETS = np.array([offset for offset in range(-RADIUS, RADIUS + 1) if offset])
# Nouns, verbs, adjectives and the rest each look for their evidence in different places.
KINDS = {"NNG": 1, "NNP": 1, "XR": 1, "VV": 2, "VX": 2, "VA": 3}
KIND_COUNT = 4
CHUNK = 2048  # words encoded at a time, which bounds memory


class Stream(NamedTuple):
    """Sentences as one run of word ids, with a 0 after each and a margin of 0s at both ends."""

    words: Ints
    sentence: Ints  # the number of the sentence at each position
    starts: Ints  # the position of each sentence's first word


class Vocabulary:
    """Morphemes as (form, tag). Id 0 is padding; an empty form stands for a tag's unknown words."""

    def __init__(self, morphemes: Sequence[tuple[str, str]]) -> None:
        self.morphemes = morphemes
        self.ids: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for word, (form, tag) in enumerate(morphemes):
            self.ids[tag][form] = word
        tags, self.tags = np.unique([tag for _, tag in morphemes], return_inverse=True)
        self.kinds = np.array([KINDS.get(plain_pos(tag), 0) for tag in tags])[self.tags]
        self.makes_predicate = np.array([tag[:3] in ("XSV", "XSA") for tag in tags])[self.tags]
        self.cues_per_kind = len(OFFSETS) + 4 * len(tags)

    def stream(self, sentences: Sequence[Sequence[Token]]) -> Stream:
        ids, words = self.ids, [0] * RADIUS
        for tokens in sentences:
            words += [ids[t.pos].get(t.form) or ids[t.pos].get("", 0) for t in tokens]
            words.append(0)
        words += [0] * RADIUS
        lengths = np.array([RADIUS, *(len(tokens) + 1 for tokens in sentences), RADIUS])
        sentence = np.repeat(np.arange(-1, len(sentences) + 1), lengths)
        return Stream(np.array(words), sentence, lengths.cumsum()[:-2])

    def windows(self, stream: Stream, positions: Ints) -> tuple[Ints, Ints]:
        """The words around each position [n, window], and their cues [3, n, window].

        The cues to a word's relevance are its offset, its tag, and the tag after it, which gives
        a noun's case. They index one table.
        """
        around, target = positions[:, None] + OFFSETS, stream.words[positions, None]
        words = stream.words[around]
        # A context ends with the sentence, or where the word recurs, perhaps in another sense.
        inside = (words != 0) & (words != target)
        for outwards in inside[:, RADIUS - 1 :: -1], inside[:, RADIUS:]:
            outwards[:] = np.logical_and.accumulate(outwards, axis=1)
        words *= inside
        by_side = len(OFFSETS) + 2 * (OFFSETS > 0)
        cues = np.broadcast_arrays(
            np.arange(len(OFFSETS)),
            by_side + 4 * self.tags[words],
            by_side + 4 * self.tags[stream.words[around + 1]] + 1,
        )
        return words, np.stack(cues) + self.kinds[target] * self.cues_per_kind


class Quantized(NamedTuple):
    """A matrix with 31 levels a row, which compresses to about 4 bits a value."""

    levels: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, matrix: Floats) -> Self:
        scales = np.abs(matrix).max(axis=1, keepdims=True) / 15
        return cls(np.rint(matrix / np.maximum(scales, 1e-12)).astype(np.int8), scales)

    def rows(self, index: Ints) -> Floats:
        return self.levels[index] * self.scales[index]


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-6)[..., None]


@dataclass
class ContextEncoder:
    """Three views of a word's context (topic, left, right), each a weighted sum of word vectors."""

    vocabulary: Vocabulary
    vectors: Quantized  # [word, width]
    salience: Floats  # [word, view], a log weight
    cue_bias: Floats  # [cue, view], a log weight
    view_widths: Ints  # a view reads only this many leading dimensions
    view_scales: Floats

    def encode(self, stream: Stream, positions: Ints) -> Floats:
        words, cues = self.vocabulary.windows(stream, positions)
        real = words > 0
        words, row_starts = words[real], np.r_[0, real.sum(axis=1).cumsum()]
        bias = self.cue_bias.take(cues[:, real], axis=0).sum(axis=0)
        weights = np.exp(self.salience.take(words, axis=0) + bias)
        distinct, columns = np.unique(words, return_inverse=True)
        vectors, shape = self.vectors.rows(distinct), (len(positions), len(distinct))
        views = [
            scale * unit(csr_array((weight, columns, row_starts), shape) @ vectors[:, :width])
            for weight, width, scale in zip(
                weights.T, self.view_widths, self.view_scales, strict=True
            )
        ]
        return unit(np.hstack(views))


@dataclass
class SenseTagger:
    """Gives morphemes their homograph numbers in the Standard Korean Language Dictionary."""

    encoder: ContextEncoder
    first_candidate: Ints  # word w can be any candidate from [w] up to [w + 1]
    codes: NDArray[np.str_]  # [candidate]
    biases: Floats  # [candidate, 2], from how common it is alone, and as the root of a 하다 word
    weights: Quantized  # [candidate, context]

    def tag(self, sentences: Sequence[Sequence[Token]]) -> list[list[Token]]:
        """The same tokens, with `sense` and `confidence` filled in."""
        stream = self.encoder.vocabulary.stream(sentences)
        chosen = self.first_candidate[stream.words]
        counts = self.first_candidate[stream.words + 1] - chosen
        confidence = np.ones(len(chosen))
        ambiguous = np.flatnonzero(counts > 1)
        for start in range(0, len(ambiguous), CHUNK):
            at = ambiguous[start : start + CHUNK]
            scores = self._score(stream, at, chosen[at], counts[at])
            chosen[at] += scores.argmax(axis=1)
            confidence[at] = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)

        tagged = [list(tokens) for tokens in sentences]
        at = np.flatnonzero(counts)
        row = stream.sentence[at]
        found = row, at - stream.starts[row], self.codes[chosen[at]], confidence[at]
        for i, j, code, probability in zip(*(column.tolist() for column in found), strict=True):
            tagged[i][j] = tagged[i][j]._replace(sense=code, confidence=probability)
        return tagged

    def commonest(self, token: Token) -> str:
        """The code that the word gets when its context says nothing."""
        word = self.encoder.vocabulary.ids[token.pos].get(token.form, 0)
        first, last = self.first_candidate[word : word + 2]
        return str(self.codes[first + self.biases[first:last, 0].argmax()]) if last > first else ""

    def _score(self, stream: Stream, positions: Ints, first: Ints, counts: Ints) -> Floats:
        """Logits [word, its candidates], padded with minus infinity."""
        contexts = self.encoder.encode(stream, positions)
        is_root = self.encoder.vocabulary.makes_predicate[stream.words[positions + 1]].astype(int)
        scores = np.full((len(counts), counts.max()), -np.inf, np.float32)
        for place in range(counts.max()):
            words = np.flatnonzero(counts > place)
            candidates = first[words] + place
            fit = np.einsum("ij,ij->i", contexts[words], self.weights.rows(candidates))
            scores[words, place] = fit + self.biases[candidates, is_root[words]]
        return scores

    def save(self, path: Path) -> None:
        encoder = self.encoder
        morphemes = "\n".join(map("\t".join, encoder.vocabulary.morphemes))
        with atomic(path) as temporary, temporary.open("wb") as file:
            np.savez_compressed(
                file,
                format=FORMAT,
                morphemes=np.frombuffer(morphemes.encode(), np.uint8),
                vector_levels=encoder.vectors.levels,
                vector_scales=encoder.vectors.scales,
                salience=encoder.salience,
                cue_bias=encoder.cue_bias,
                view_widths=encoder.view_widths,
                view_scales=encoder.view_scales,
                first_candidate=self.first_candidate,
                codes=self.codes,
                biases=self.biases,
                weight_levels=self.weights.levels,
                weight_scales=self.weights.scales,
            )

    @classmethod
    def load(cls, path: Path = BUNDLED_SENSES) -> Self:
        try:
            with path.open("rb") as file:
                stored = np.load(file, allow_pickle=False)
                check_format(path, "sense model", int(stored["format"]), FORMAT)
                lines = stored["morphemes"].tobytes().decode().split("\n")
                encoder = ContextEncoder(
                    Vocabulary([tuple(line.split("\t")) for line in lines]),
                    Quantized(stored["vector_levels"], stored["vector_scales"]),
                    stored["salience"],
                    stored["cue_bias"],
                    stored["view_widths"],
                    stored["view_scales"],
                )
                weights = Quantized(stored["weight_levels"], stored["weight_scales"])
                return cls(
                    encoder, stored["first_candidate"], stored["codes"], stored["biases"], weights
                )
        except (ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error):
            raise KoviError(f"{path} is not a sense model, or is damaged") from None
