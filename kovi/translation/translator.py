"""Raw text in, translated text out."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from kovi.config.experiment import validated
from kovi.config.names import Lang
from kovi.config.system import DecodingSettings
from kovi.encoding.marks import SPACE
from kovi.errors import KoviError
from kovi.translation.decoding import Decoded, decode
from kovi.translation.drafts import Draft, Drafter
from kovi.translation.glossary import Glossary
from kovi.translation.lookup import find_models
from kovi.translation.model import Model
from kovi.translation.placeholders import PLACEHOLDERS

UNSURE_BELOW = -0.76
"""A score that marks a poor translation. scripts/check_translation.py calibrates it."""

_BATCH_TEXTS = 1500
_BATCH_CHARACTERS = 150_000


class Alternative(NamedTuple):
    text: str
    score: float


class Translation(NamedTuple):
    source: str
    text: str
    score: float | None
    """The mean log-probability of a subword in its weakest sentence. None if it passed through."""
    alternatives: list[Alternative]
    sentences: int
    unsure: int
    """The sentences that scored badly or had to be repaired."""
    terms: int
    terms_placed: int
    """The glossary terms that the model put in place. The others end their sentence."""


class Translator:
    def __init__(
        self,
        model: Model,
        glossary: Glossary | None = None,
        decoding: DecodingSettings | None = None,
    ) -> None:
        self.model = model
        self.direction = model.system.direction
        self.decoding = decoding or model.system.decoding
        self.unsure_below = UNSURE_BELOW
        pieces = model.folder.source.subwords.pieces if self.direction.source == "vi" else []
        words = {piece[1:].lower() for piece in pieces if piece[0] == SPACE and len(piece) > 3}
        self._drafter = Drafter(self.direction.source, glossary, words)

    @classmethod
    def load(
        cls,
        path: str | PathLike[str] | None = None,
        to: Lang | None = None,
        glossary: str | PathLike[str] | Mapping[str, str] | None = None,
        beam_size: int | None = None,
    ) -> Self:
        """Load a model folder, a run's model that translates into `to`, or else the bundled one.

        `glossary` is a table of terms, or maps each source term to its translation.
        """
        folder, *others = find_models(None if path is None else Path(path), to).values()
        if others:
            raise KoviError("there is a model for each direction; choose to='vi' or to='ko'")
        model = Model.load(folder)
        lang, decoding = model.system.direction.source, model.system.decoding
        if beam_size is not None:
            settings = decoding.model_dump() | {"beam_size": beam_size}
            decoding = validated(DecodingSettings, settings, folder)
        if isinstance(glossary, Mapping):
            return cls(model, Glossary(glossary.items(), lang), decoding)
        return cls(model, Glossary.read(Path(glossary), lang) if glossary else None, decoding)

    def translate(self, texts: Iterable[str]) -> list[str]:
        """The translation of each text, which may be a word, a line or many paragraphs."""
        return [translation.text for translation in self.stream(texts)]

    def stream(self, texts: Iterable[str], n_best: int = 1) -> Iterator[Translation]:
        """Translations with their scores, in order, reading only a few thousand texts ahead."""
        if isinstance(texts, str):
            raise KoviError("pass a list of texts, even for one: translate([text])")
        if n_best < 1:
            raise KoviError("n_best must be at least 1")
        waiting: deque[list[tuple[str, Draft]]] = deque()

        def masked() -> Iterator[list[str]]:
            for batch in self._batches(texts):
                waiting.append(batch)
                yield [sentence.masked for _, draft in batch for sentence in draft.sentences()]

        for decoded in decode(self.model, masked(), self.decoding, n_best):
            for text, draft in waiting.popleft():
                yield _translation(text, draft, decoded, self.unsure_below)

    def _batches(self, texts: Iterable[str]) -> Iterator[list[tuple[str, Draft]]]:
        batch, size = [], 0
        for text in texts:
            batch.append((text, self._drafter.draft(text)))
            size += len(text)
            if len(batch) == _BATCH_TEXTS or size >= _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def _translation(
    source: str, draft: Draft, decoded: dict[str, Decoded], unsure_below: float
) -> Translation:
    sentences = list(draft.sentences())
    if not sentences:
        return Translation(source, source, None, [], 0, 0, 0, 0)
    results = [decoded[sentence.masked] for sentence in sentences]

    def ranked(rank: int) -> Alternative:
        """The text made of each sentence's hypothesis of this rank, or else its last."""
        chosen = {
            sentence.masked: [result.best, *result.alternatives[:rank]][-1]
            for sentence, result in zip(sentences, results, strict=True)
        }
        text = draft.render(lambda masked: chosen[masked].text)
        return Alternative(text, min(hypothesis.confidence for hypothesis in chosen.values()))

    best, *alternatives = map(ranked, range(1 + max(len(r.alternatives) for r in results)))
    placed = [
        name not in result.lost
        for sentence, result in zip(sentences, results, strict=True)
        for name, span in zip(PLACEHOLDERS, sentence.spans, strict=False)
        if span.is_term
    ]
    unsure = sum(result.mended or result.best.confidence < unsure_below for result in results)
    return Translation(source, *best, alternatives, len(results), unsure, len(placed), sum(placed))
