"""A multilingual sentence encoder, under which a text and its translation lie close together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kovi.config.phrases import DEFAULT_ENCODER
from kovi.console import stderr
from kovi.errors import KoviError


class Encoder:
    """A sentence-transformers model, given by its name on the Hugging Face hub or its folder."""

    def __init__(self, name: str = DEFAULT_ENCODER) -> None:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils import logging
        except ImportError:
            raise KoviError(
                "semantic scoring needs sentence-transformers: pip install 'kovi[semantic]'"
            ) from None
        logging.disable_progress_bar()
        try:
            self._model = SentenceTransformer(name)
        # The hub client, its HTTP library and each weight format raise errors of their own.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise KoviError(f"cannot load the encoder {name}: {cause}") from error

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector for each text. A text that repeats is encoded once."""
        from kovi.nn.cpu import fast_float32

        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        with fast_float32(self._model.device):
            vectors = self._model.encode(
                list(rows) or [""], normalize_embeddings=True, show_progress_bar=stderr.is_terminal
            )
        return vectors[[rows[text] for text in texts]].astype(np.float32, copy=False)

    def similarity(self, ko_lines: Sequence[str], vi_lines: Sequence[str]) -> NDArray[np.float32]:
        """The cosine of each Korean line with the Vietnamese line in the same place."""
        return np.einsum("ij,ij->i", self.encode(ko_lines), self.encode(vi_lines))
