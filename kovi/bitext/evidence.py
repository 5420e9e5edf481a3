"""The log-odds that some Korean lines and some Vietnamese ones are translations of each other.

Cleaning and alignment share this model. It is a logistic regression on the lexicon's evidence
(words, numbers and names), the lengths and, with an encoder, the cosine of the embeddings.
`scripts/bench_corpus.py --only fit` finds its weights.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kovi.bitext.length import deviation, expected_length
from kovi.phrases.encoder import Encoder
from kovi.phrases.lexicon import Lexicon

Scores = NDArray[np.float64]

# Bias, lexicon, length, cosine.
_LEXICAL_WEIGHTS = np.array([-1.45, 0.12, -1.9])
_SEMANTIC_WEIGHTS = np.array([-5.85, 0.06, -1.35, 8.8])

# Encoders differ in how high their cosines run, so each is scaled by these model-written pairs.
_YARDSTICK = {
    "정부는 내년부터 전기 요금을 올리기로 했다.": "Chính phủ quyết định tăng giá điện từ năm sau.",
    "어젯밤 폭우로 마을의 다리가 무너졌다.": "Mưa lớn đêm qua đã làm sập cây cầu của làng.",
    "이 약은 식사 후에 드세요.": "Hãy uống thuốc này sau bữa ăn.",
    "그 선수는 결승전에서 두 골을 넣었다.": "Cầu thủ ấy ghi hai bàn trong trận chung kết.",
    "비밀번호를 잊으면 어떻게 하나요?": "Tôi phải làm gì nếu quên mật khẩu?",
    "할머니는 마당에서 고추를 말리신다.": "Bà tôi phơi ớt ngoài sân.",
    "과학자들이 새로운 행성을 발견했다.": "Các nhà khoa học đã phát hiện một hành tinh mới.",
    "공항까지 택시로 얼마나 걸려요?": "Đi taxi ra sân bay mất bao lâu?",
}
_BATCH = 4096


@cache
def _load_encoder(name: str) -> tuple[Encoder, float, float]:
    """The encoder, and its usual cosine for unrelated sentences and for translations."""
    encoder = Encoder(name)
    cosines = encoder.encode([*_YARDSTICK]) @ encoder.encode([*_YARDSTICK.values()]).T
    matching = np.eye(len(cosines), dtype=bool)
    return encoder, cosines[~matching].mean(), cosines[matching].mean()


class Evidence:
    """Two lists of normalised lines, read once so that any run of one can meet any of the other."""

    def __init__(self, ko: Sequence[str], vi: Sequence[str], encoder: str | None = None) -> None:
        self._matcher = Lexicon.load().encode(ko, vi)
        self._ko_ends = np.cumsum([0, *map(expected_length, ko)], dtype=float)
        self._vi_ends = np.cumsum([0, *map(len, vi)], dtype=float)
        self._weights = _SEMANTIC_WEIGHTS if encoder else _LEXICAL_WEIGHTS
        self._embeddings = _Embeddings(ko, vi, encoder) if encoder else None

    def odds(self, ko: ArrayLike, vi: ArrayLike, ko_count: int = 1, vi_count: int = 1) -> Scores:
        """For the `ko_count` lines from each of `ko`, and the `vi_count` from each of `vi`."""
        return self.features(ko, vi, ko_count, vi_count) @ self._weights

    def features(
        self, ko: ArrayLike, vi: ArrayLike, ko_count: int = 1, vi_count: int = 1
    ) -> Scores:
        ko, vi = np.asarray(ko), np.asarray(vi)
        lengths = deviation(
            self._ko_ends[ko + ko_count] - self._ko_ends[ko],
            self._vi_ends[vi + vi_count] - self._vi_ends[vi],
        )
        columns = [
            np.ones(len(ko)),
            self._matcher.match(ko, vi, ko_count, vi_count).evidence,
            np.log1p(lengths**2 / 6),  # Student's t: free translations make the tails heavy
        ]
        if self._embeddings:
            columns.append(self._embeddings.similarity(ko, vi, ko_count, vi_count))
        return np.column_stack(columns)


class _Embeddings:
    """A run of lines is the sum of their vectors by length, so each line is encoded only once."""

    def __init__(self, ko: Sequence[str], vi: Sequence[str], name: str) -> None:
        encoder, self._chance, self._match = _load_encoder(name)
        self._ko, self._vi = (
            encoder.encode(lines) * np.sqrt([*map(len, lines)], dtype=np.float32)[:, None]
            for lines in (ko, vi)
        )

    def similarity(
        self, ko: NDArray[np.intp], vi: NDArray[np.intp], ko_count: int, vi_count: int
    ) -> Scores:
        """About 0 for unrelated text and 1 for a close translation."""
        cosines = np.empty(len(ko))
        for start in range(0, len(ko), _BATCH):
            batch = slice(start, start + _BATCH)
            left = self._ko[ko[batch, None] + np.arange(ko_count)].sum(axis=1)
            right = self._vi[vi[batch, None] + np.arange(vi_count)].sum(axis=1)
            norms = np.vecdot(left, left) * np.vecdot(right, right)
            cosines[batch] = np.vecdot(left, right) / np.sqrt(norms)
        return (cosines - self._chance) / (self._match - self._chance)
