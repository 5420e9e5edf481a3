"""Languages, directions and variants. The command line needs these before anything heavy."""

from enum import StrEnum
from typing import Literal

Lang = Literal["ko", "vi"]
LANGS: tuple[Lang, Lang] = ("ko", "vi")
LANGUAGE_NAMES: dict[Lang, str] = {"ko": "Korean", "vi": "Vietnamese"}
Side = Literal["source", "target"]
SIDES: tuple[Side, Side] = ("source", "target")


class Direction(StrEnum):
    KO_VI = "ko-vi"
    VI_KO = "vi-ko"

    @property
    def source(self) -> Lang:
        return "ko" if self is Direction.KO_VI else "vi"

    @property
    def target(self) -> Lang:
        return "vi" if self is Direction.KO_VI else "ko"

    def language(self, side: Side) -> Lang:
        return self.source if side == "source" else self.target


class Variant(StrEnum):
    """How much of the analysis a model sees. Vietnamese is word-segmented in all of them."""

    BASELINE = "baseline"
    MORP = "morp"
    MORP_WSD = "morp-wsd"
    MORP_WSD_POS = "morp-wsd-pos"

    @property
    def has_morphemes(self) -> bool:
        return self is not Variant.BASELINE

    @property
    def has_senses(self) -> bool:
        return self in (Variant.MORP_WSD, Variant.MORP_WSD_POS)

    @property
    def has_pos(self) -> bool:
        return self is Variant.MORP_WSD_POS
