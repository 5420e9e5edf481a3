"""One side of a model: its pieces, and the factors that ride on them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kovi.config.names import Side
from kovi.config.system import System
from kovi.encoding.marks import mark, unmark
from kovi.encoding.subwords import Subwords
from kovi.nn.symbols import EOS
from kovi.text.tokens import Token, plain_pos

Ids = NDArray[np.int32]


class TokenType(NamedTuple):
    """What a model can see of a token."""

    text: str
    sense: str
    pos: str

    @classmethod
    def of(cls, token: Token) -> "TokenType":
        return cls(mark(token), token.sense, token.pos)


_FACTORS: dict[str, Callable[[TokenType], str]] = {
    # The code 01 means nothing alone, so the source embeds 배_01. A target head sees the piece.
    "sense": lambda token: token.sense and f"{token.text[1:]}_{token.sense}",
    "code": lambda token: token.sense,
    "pos": lambda token: plain_pos(token.pos),
}


def _telling_senses(senses: Counter[str], least: int) -> Counter[str]:
    """Those seen often enough, and with a rival. A word's only sense says no more than the word."""
    words = {sense: sense.rpartition("_")[0] for sense in senses}
    meanings = Counter(words.values())
    return Counter({s: n for s, n in senses.items() if n >= least and meanings[words[s]] > 1})


class Vocabulary:
    def __init__(self, subwords: Subwords, factors: dict[str, list[str]]) -> None:
        """`factors` lists the labels of each factor. Label 0 is "", for none or unknown."""
        self.subwords = subwords
        self.factors = factors
        self._indexes = [
            (_FACTORS[name], {label: index for index, label in enumerate(labels)})
            for name, labels in factors.items()
        ]

    @classmethod
    def build(
        cls, subwords: Subwords, counts: Iterable[tuple[TokenType, int]], system: System, side: Side
    ) -> "Vocabulary":
        """Collect the factor labels that `system` uses on one side from training counts."""
        seen: dict[str, Counter[str]] = {}
        if system.variant.has_senses and system.direction.language(side) == "ko":
            seen["sense" if side == "source" else "code"] = Counter()
        if system.variant.has_pos:
            seen["pos"] = Counter()
        for token, count in counts if seen else ():
            for name, labels in seen.items():
                labels[_FACTORS[name](token)] += count
        if "sense" in seen:
            seen["sense"] = _telling_senses(seen["sense"], system.model.min_sense_count)
        factors = {name: ["", *sorted(filter(None, labels))] for name, labels in seen.items()}
        return cls(subwords, factors)

    @classmethod
    def load(cls, folder: Path, side: Side) -> "Vocabulary":
        subwords = Subwords((folder / f"{side}.spm").read_bytes())
        return cls(subwords, json.loads((folder / f"{side}.factors.json").read_bytes()))

    def save(self, folder: Path, side: Side) -> None:
        (folder / f"{side}.spm").write_bytes(self.subwords.model)
        (folder / f"{side}.factors.json").write_text(json.dumps(self.factors))

    def __reduce__(self) -> tuple[type["Vocabulary"], tuple[Subwords, dict[str, list[str]]]]:
        return Vocabulary, (self.subwords, self.factors)

    @property
    def sizes(self) -> list[int]:
        """The number of pieces, then the number of labels of each factor."""
        return [len(self.subwords), *map(len, self.factors.values())]

    def factor_ids(self, tokens: Sequence[TokenType]) -> Ids:
        """[token, factor]"""
        ids = np.zeros((len(tokens), len(self._indexes)), np.int32)
        for column, (label_of, index) in enumerate(self._indexes):
            ids[:, column] = [index.get(label_of(token), 0) for token in tokens]
        return ids

    def attach_factors(self, pieces: Sequence[int], factor_ids: Ids) -> Ids:
        """[piece, 1 + factor]: each piece beside the factors of the token that it is cut from.

        The pieces alone say where tokens start, so no segmentation can put factors out of step.
        """
        rows = np.zeros((len(pieces), 1 + len(self._indexes)), np.int32)
        rows[:, 0] = pieces
        if self._indexes:
            in_token = rows[:, 0] != EOS
            token = np.cumsum(self.subwords.starts_token[rows[:, 0]]) - 1
            rows[in_token, 1:] = factor_ids[token[in_token]]
        return rows

    def encode(self, tokens: Sequence[Token], segmentations: int = 1) -> list[Ids]:
        """The best few segmentations of a sentence, each with its factors and a final EOS."""
        types = [TokenType.of(token) for token in tokens]
        factor_ids = self.factor_ids(types)
        cuts = self.subwords.nbest("".join([token.text for token in types]), segmentations)
        return [self.attach_factors([*pieces, EOS], factor_ids) for pieces in cuts]

    def decode(self, pieces: Sequence[int]) -> list[Token]:
        return unmark(self.subwords.join(pieces))
