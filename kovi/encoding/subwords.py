"""SentencePiece over marked tokens. No piece spans two tokens."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import sentencepiece
from numpy.typing import NDArray

from kovi.config.system import SubwordSettings
from kovi.encoding.marks import MARKS
from kovi.errors import KoviError
from kovi.nn.symbols import BOS, EOS, PAD, UNK

_LONGEST_PIECE = 24
_TOKENS_PER_PIECE = 10
_CANDIDATES_PER_PIECE = 6


class Subwords:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.pieces: list[str] = self._processor.id_to_piece(list(range(len(self._processor))))
        self.starts_token: NDArray[np.bool_] = np.array([p.startswith(MARKS) for p in self.pieces])

    @classmethod
    def train(cls, counts: Counter[str], settings: SubwordSettings) -> "Subwords":
        """Learn pieces from marked tokens and their counts. A small corpus may give fewer."""
        model = io.BytesIO()
        with TemporaryDirectory() as folder:
            table, seeds = Path(folder, "counts.tsv"), Path(folder, "seeds.tsv")
            _write_counts(table, [*counts.items(), *((sign, 1) for sign in MARKS)])
            is_unigram = settings.algorithm == "unigram"
            _write_counts(seeds, _candidates(counts, settings.vocab_size) if is_unigram else [])
            try:
                sentencepiece.SentencePieceTrainer.train(
                    input=[str(table)],
                    seed_sentencepieces_file=str(seeds) if is_unigram else "",
                    model_writer=model,
                    model_type=settings.algorithm,
                    vocab_size=settings.vocab_size,
                    **_TRAINER_OPTIONS,
                )
            except (RuntimeError, ValueError) as error:
                if not (needed := re.search(r"required_chars\. \d+ vs (\d+)", str(error))):
                    raise
                raise KoviError(
                    f"subwords.vocab_size is {settings.vocab_size}, but the characters "
                    f"of this corpus alone need at least {needed[1]}"
                ) from None
        # The model records where its input lay, which can hold the user's name.
        place = folder.encode()
        return cls(model.getvalue().replace(place, b"." * len(place)))

    def __len__(self) -> int:
        return len(self.pieces)

    def __reduce__(self) -> tuple[type["Subwords"], tuple[bytes]]:
        return Subwords, (self.model,)

    @cached_property
    def log_probabilities(self) -> list[float]:
        return self._processor.get_score(list(range(len(self))))

    def is_text(self, piece: int) -> bool:
        """Whether a piece stands for its own spelling, unlike `</s>` or `<0xEA>`."""
        return piece > max(PAD, UNK, BOS, EOS) and not self._processor.is_byte(piece)

    def best(self, text: str) -> list[int]:
        return self._processor.encode(text)

    def nbest(self, text: str, size: int) -> list[list[int]]:
        return (
            self._processor.nbest_encode(text, nbest_size=size) if size > 1 else [self.best(text)]
        )

    def join(self, pieces: Sequence[int]) -> str:
        """The marked text of some pieces. Bytes that form no character are dropped."""
        return b"".join([self._spellings[piece] for piece in pieces]).decode(errors="ignore")

    @cached_property
    def _spellings(self) -> list[bytes]:
        return [
            piece.encode()
            if self.is_text(index)
            else bytes.fromhex(piece[3:5] if self._processor.is_byte(index) else "")
            for index, piece in enumerate(self.pieces)
        ]


def _candidates(counts: Counter[str], vocab_size: int) -> list[tuple[str, int]]:
    """The commonest substrings, for unigram training to start from.

    SentencePiece's own choice ignores the counts, and misses even the commonest token if no
    longer one starts with it.
    """
    substrings: Counter[str] = Counter()
    for text, count in counts.most_common(_TOKENS_PER_PIECE * vocab_size):
        for start in range(len(text)):
            for end in range(start + 2, min(start + _LONGEST_PIECE, len(text)) + 1):
                substrings[text[start:end]] += count
    commonest = substrings.most_common(_CANDIDATES_PER_PIECE * vocab_size)
    return [(text, count) for text, count in commonest if count > 1]


def _write_counts(path: Path, counts: Iterable[tuple[str, int]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(f"{text}\t{count}\n" for text, count in counts)


_TRAINER_OPTIONS: dict[str, Any] = {
    "input_format": "tsv",
    # Together these make every text come back unchanged.
    "normalization_rule_name": "identity",
    "add_dummy_prefix": False,
    "remove_extra_whitespaces": False,
    "character_coverage": 1.0,
    "byte_fallback": True,
    # Let the marks merge with letters and digits.
    "split_by_unicode_script": False,
    "split_by_number": False,
    "max_sentencepiece_length": _LONGEST_PIECE,
    "hard_vocab_limit": False,
    "pad_id": PAD,
    "unk_id": UNK,
    "bos_id": BOS,
    "eos_id": EOS,
    # The model depends on the number of threads.
    "num_threads": 2,
    "minloglevel": 2,
}
