"""A trained model that translates single sentences: analyse, encode, search, restore."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kovi.config.system import DecodingSettings
from kovi.encoding.vocabulary import Ids
from kovi.errors import KoviError
from kovi.nn.symbols import MAX_PIECES
from kovi.text.analysis import analyze_lines, restore
from kovi.text.korean import LOOSE_JAMO
from kovi.text.normalize import normalize
from kovi.text.tokens import Token
from kovi.translation.engines import Beam, CTranslate2Engine, Engine, TorchEngine, output_limit
from kovi.translation.folder import EXPORT, ModelFolder


class Hypothesis(NamedTuple):
    text: str
    score: float
    """log P / length ** length_penalty"""
    confidence: float
    """log P / length, which is comparable between sentences."""
    ended: bool = True
    """It stopped by itself, before the limit on length."""


class Model:
    def __init__(self, folder: ModelFolder, engine: Engine) -> None:
        self.folder = folder
        self.system = folder.system
        self._engine = engine

    @classmethod
    def load(cls, path: Path) -> "Model":
        folder = ModelFolder.open(path)
        if (path / EXPORT).is_dir():
            return cls(folder, CTranslate2Engine(path / EXPORT))
        return cls(folder, TorchEngine(folder.network()))

    def analyze(self, sentences: Sequence[str]) -> list[list[Token]]:
        """Analyse normalised sentences as the training corpus was."""
        lang, variant = self.system.direction.source, self.system.variant
        return analyze_lines(sentences, lang, variant, self.folder.sense_model)

    def translate(
        self, sentences: Sequence[Sequence[Token]], decoding: DecodingSettings | None = None
    ) -> list[list[Hypothesis]]:
        """The best translation of each analysed sentence, alone in its list."""
        return list(self.search(sentences, decoding or self.system.decoding))

    def search(
        self,
        sentences: Sequence[Sequence[Token]],
        decoding: DecodingSettings,
        n_best: int = 1,
        avoid_repeats: bool = False,
    ) -> Iterator[list[Hypothesis]]:
        """Start decoding at once, and yield each sentence's distinct translations, best first."""
        cuts = [self.folder.source.encode(tokens, decoding.segmentations) for tokens in sentences]
        sources = [source for segmentations in cuts for source in segmentations]
        if (longest := max(map(len, sources), default=0)) > MAX_PIECES:
            raise KoviError(f"a sentence has {longest:,} subwords; the limit is {MAX_PIECES:,}")
        beams = zip(sources, self._engine.search(sources, decoding, avoid_repeats), strict=True)
        return (self._ranked(islice(beams, len(cut)), decoding, n_best) for cut in cuts)

    def _ranked(
        self, beams: Iterator[tuple[Ids, Beam]], decoding: DecodingSettings, n_best: int
    ) -> list[Hypothesis]:
        outputs = [
            (*output, output_limit(len(source))) for source, beam in beams for output in beam
        ]
        distinct: dict[str, Hypothesis] = {}
        for pieces, score, limit in sorted(outputs, key=lambda output: -output[1]):
            text = self.restore(pieces)
            confidence = score * (len(pieces) + 1) ** (decoding.length_penalty - 1)
            distinct.setdefault(text, Hypothesis(text, score, confidence, len(pieces) < limit))
            if len(distinct) == n_best:
                break
        return list(distinct.values())

    def restore(self, pieces: Sequence[int]) -> str:
        lang = self.system.direction.target
        text = normalize(restore(self.folder.target.decode(pieces), lang), lang)
        # An ending that the model put where it cannot fuse would be left as a bare consonant.
        return " ".join(LOOSE_JAMO.sub("", text).split())
