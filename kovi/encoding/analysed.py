"""One analysed side of a corpus on disk, which training maps into memory.

Its folder holds `types.parquet`, the distinct tokens, and for each split
`<split>.tokens`, every token as an int32 row number of that table, and `<split>.ends`,
where each sentence ends, as int64.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kovi.encoding.vocabulary import Ids, TokenType
from kovi.text.tokens import Token


class Chunk(NamedTuple):
    """Some analysed sentences, in a form that is cheap to send between processes."""

    types: list[TokenType]
    tokens: Ids
    lengths: list[int]

    @classmethod
    def of(cls, sentences: Sequence[Sequence[Token]]) -> "Chunk":
        numbers: dict[TokenType, int] = {}
        tokens = [numbers.setdefault(TokenType.of(t), len(numbers)) for s in sentences for t in s]
        return cls(list(numbers), np.array(tokens, np.int32), [len(s) for s in sentences])


def write_analysed(folder: Path, splits: Iterable[tuple[str, Iterable[Chunk]]]) -> None:
    numbers: dict[TokenType, int] = {}
    for split, chunks in splits:
        lengths: list[int] = []
        with (folder / f"{split}.tokens").open("wb") as stream:
            for chunk in chunks:
                renumbered = [numbers.setdefault(token, len(numbers)) for token in chunk.types]
                stream.write(np.array(renumbered, "<i4")[chunk.tokens].tobytes())
                lengths += chunk.lengths
        np.cumsum(lengths, dtype="<i8").tofile(folder / f"{split}.ends")
    columns = dict(zip(TokenType._fields, zip(*numbers, strict=True), strict=True))
    pq.write_table(pa.table(columns), folder / "types.parquet")


class AnalysedSplit:
    def __init__(self, folder: Path, split: str) -> None:
        self._place = folder, split
        self._types = pq.ParquetFile(folder / "types.parquet").read()
        self._tokens = np.memmap(folder / f"{split}.tokens", "<i4", "r")
        self._ends = np.memmap(folder / f"{split}.ends", "<i8", "r")

    def __reduce__(self) -> tuple[type["AnalysedSplit"], tuple[Path, str]]:
        return AnalysedSplit, self._place

    def __len__(self) -> int:
        return len(self._ends)

    @property
    def token_count(self) -> int:
        return len(self._tokens)

    def counts(self) -> Iterator[tuple[TokenType, int]]:
        """The distinct tokens of this split, and how often each occurs in it."""
        counts = np.zeros(len(self._types), np.int64)
        np.add.at(counts, self._tokens, 1)
        present = np.flatnonzero(counts)
        return zip(self._rows(present), counts[present].tolist(), strict=True)

    def take(self, sentences: NDArray[np.int64]) -> Chunk:
        ends = self._ends[sentences]
        lengths = ends - np.where(sentences > 0, self._ends[sentences - 1], 0)
        positions = np.repeat(ends - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        rows, tokens = np.unique(self._tokens[positions], return_inverse=True)
        return Chunk(list(self._rows(rows)), tokens.astype(np.int32), lengths.tolist())

    def _rows(self, rows: NDArray[np.integer]) -> Iterator[TokenType]:
        for part in self._types.take(rows).to_batches(1 << 16):
            yield from map(TokenType, *(part[name].to_pylist() for name in TokenType._fields))
