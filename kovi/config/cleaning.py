"""How a corpus is cleaned and split."""

from pydantic import Field, PositiveInt

from kovi.config.phrases import DEFAULT_ENCODER
from kovi.config.section import Section


class Cleaning(Section):
    max_words: PositiveInt = 150
    """The longest side that is kept, in space-separated words, after splitting sentences."""
    split_sentences: bool = True
    """Make several pairs of one whose sides hold the same number of sentences."""
    lexical: bool = True
    """Drop the pairs that the bundled lexicon shows to be misaligned."""
    semantic: bool = False
    """Judge misalignment by sentence embeddings too. It needs the extra `semantic`."""
    encoder: str = Field(DEFAULT_ENCODER, min_length=1)
    dev_size: PositiveInt | None = None
    test_size: PositiveInt | None = None
    """Pairs to hold out where no such set is given: by default a twentieth, at most 1,000."""
    train_size: PositiveInt | None = None
    """Train on a seeded sample of this many clean pairs."""
