"""A trained model that translates single sentences: analyse, encode, search, restore."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kovi.config.system import DecodingSettings
from kovi.errors import KoviError
from kovi.nn.symbols import MAX_PIECES
from kovi.text.analysis import analyze_lines, restore
from kovi.text.korean import LOOSE_JAMO
from kovi.text.normalize import normalize
from kovi.text.tokens import Token
from kovi.translation.engines import CTranslate2Engine, Engine, TorchEngine
from kovi.translation.folder import EXPORT, ModelFolder


class Hypothesis(NamedTuple):
    text: str
    score: float
    """log P / length ** length_penalty"""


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
        """Each analysed sentence's distinct translations, best first."""
        decoding = decoding or self.system.decoding
        cuts = [self.folder.source.encode(tokens, decoding.segmentations) for tokens in sentences]
        sources = [source for segmentations in cuts for source in segmentations]
        if (longest := max(map(len, sources), default=0)) > MAX_PIECES:
            raise KoviError(f"a sentence has {longest:,} subwords; the limit is {MAX_PIECES:,}")
        beams = iter(self._engine.search(sources, decoding))
        return [
            self._ranked([found for beam in islice(beams, len(segmentations)) for found in beam])
            for segmentations in cuts
        ]

    def _ranked(self, outputs: list[tuple[list[int], float]]) -> list[Hypothesis]:
        scores: dict[str, float] = {}
        for pieces, score in sorted(outputs, key=lambda output: -output[1]):
            scores.setdefault(self.restore(pieces), score)
        return [Hypothesis(*scored) for scored in scores.items()]

    def restore(self, pieces: Sequence[int]) -> str:
        lang = self.system.direction.target
        text = normalize(restore(self.folder.target.decode(pieces), lang), lang)
        # An ending that the model put where it cannot fuse would be left as a bare consonant.
        return " ".join(LOOSE_JAMO.sub("", text).split())
