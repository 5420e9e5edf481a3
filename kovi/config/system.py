"""The settings of one translation system."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from kovi.config.names import Direction, Side, Variant
from kovi.config.section import Section

Fraction = Annotated[float, Field(ge=0, lt=1)]
_SENTENCEPIECE_MAX_NBEST = 512


class SubwordSettings(Section):
    algorithm: Literal["unigram", "bpe"] = "unigram"
    vocab_size: PositiveInt = 4000
    sample: Literal["both", "source", "target", "none"] = "both"
    """The sides that get a fresh segmentation in every epoch. BPE is never sampled."""
    nbest: int | None = Field(None, ge=2, le=_SENTENCEPIECE_MAX_NBEST)
    """Kudo's l: sample among this many best segmentations. None means the whole lattice."""
    alpha: NonNegativeFloat = 0.2

    def samples(self, side: Side) -> bool:
        return self.algorithm == "unigram" and self.sample in ("both", side)


class ModelSettings(Section):
    architecture: Literal["transformer", "rnn"] = "transformer"
    width: PositiveInt = 256
    encoder_layers: PositiveInt = 3
    decoder_layers: PositiveInt = 2
    heads: PositiveInt = 4
    feed_forward: PositiveInt = 768
    positions: Literal["rotary", "sinusoidal"] = "rotary"
    dropout: Fraction = 0.1
    min_sense_count: PositiveInt = 5
    """A source word's sense gets an embedding if training shows it this often, and a rival."""
    embeddings_from: str | None = Field(None, min_length=1)
    """A sentence-transformers model that the embeddings start from."""

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if self.width % 2:
            raise ValueError("width must be even")
        if self.architecture == "transformer" and self.width % (2 * self.heads):
            raise ValueError("width must be an even multiple of heads")
        return self


class TrainingSettings(Section):
    epochs: PositiveFloat | None = None
    steps: PositiveInt | None = None
    minutes: PositiveFloat | None = None
    """Training ends with the first of the three budgets to run out."""
    batch_tokens: PositiveInt = 1000
    accumulate: PositiveInt = 1
    optimizer: Literal["muon", "adamw"] = "muon"
    learning_rate: PositiveFloat | None = None
    warmup_steps: NonNegativeInt = 40
    weight_decay: NonNegativeFloat = 0.05
    label_smoothing: Fraction = 0.1
    factor_weight: NonNegativeFloat = 0.2
    """The weight of each target factor's loss beside the loss on pieces."""
    validate_every: PositiveInt | None = None
    """In steps. By default, at the end of each epoch and every thousandth step."""
    patience: PositiveInt = 10
    """Stop after this many validations in a row without a higher dev accuracy."""
    checkpoint_minutes: NonNegativeFloat = 1
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "float32"] = "auto"
    """Of matrix products. `auto` takes bfloat16 where the hardware has it."""
    init_from: Path | None = None
    """A model or run to fine-tune. Its subwords and shape replace those set here."""

    @property
    def epoch_budget(self) -> float | None:
        return self.epochs if self.epochs or self.steps or self.minutes else 10

    @property
    def peak_rate(self) -> float:
        return self.learning_rate or (5e-4 if self.init_from else 5e-3)


class DecodingSettings(Section):
    beam_size: int = Field(2, ge=1, le=100)
    length_penalty: NonNegativeFloat = 1.3
    """Hypotheses are ranked by log P / length ** length_penalty."""
    patience: float = Field(1.5, ge=1, le=10)
    """A search stops when this many beams' worth of hypotheses have ended. The first are short."""
    segmentations: int = Field(1, ge=1, le=_SENTENCEPIECE_MAX_NBEST)
    """Translate this many best segmentations of the input and keep the best output."""

    @property
    def candidates(self) -> int:
        """How many hypotheses must end before a search stops."""
        return 1 if self.beam_size == 1 else int(self.patience * self.beam_size)


class Recipe(Section):
    """What a grid can vary."""

    subwords: SubwordSettings = SubwordSettings()
    model: ModelSettings = ModelSettings()
    training: TrainingSettings = TrainingSettings()
    decoding: DecodingSettings = DecodingSettings()

    @model_validator(mode="after")
    def _check_segmentations(self) -> Self:
        if self.decoding.segmentations > 1 and self.subwords.algorithm == "bpe":
            raise ValueError("decoding.segmentations needs unigram subwords; BPE has only one")
        return self


class System(Recipe):
    """One row of an ablation."""

    variant: Variant
    direction: Direction
    seed: int = 1
    grid: dict[str, str] = Field(default_factory=dict)
    """The settings that set it apart, by their dotted keys."""

    @property
    def label(self) -> str:
        return _label(self.grid)

    @property
    def name(self) -> str:
        return self._name(self.label)

    @property
    def model_name(self) -> str:
        """Systems that differ only in how they decode share one model."""
        shaping = {key: text for key, text in self.grid.items() if not key.startswith("decoding.")}
        return self._name(_label(shaping))

    def _name(self, label: str) -> str:
        seed = f"seed{self.seed}" if self.seed != 1 else ""
        return ".".join(filter(None, [self.variant, self.direction, label, seed]))


def _label(grid: dict[str, str]) -> str:
    """`algorithm=bpe,alpha=0.2`, safe as part of a folder's name."""
    settings = (f"{key.partition('.')[2]}={value}" for key, value in grid.items())
    return re.sub(r"[^\w=,.-]+", "-", ",".join(settings))
