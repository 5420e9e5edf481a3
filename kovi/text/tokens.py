"""What analysis produces, and the variants that are views of it."""

from collections.abc import Iterable
from typing import NamedTuple

from kovi.config.names import Variant


class Token(NamedTuple):
    """A Korean morpheme or word, or a Vietnamese word."""

    form: str
    pos: str
    space: bool
    """A space, or the start of the line, comes before it."""
    start: int = 0
    end: int = 0
    """Its span in the normalised text. Spans may overlap (하 and 었 in 했) or be empty."""
    sense: str = ""
    confidence: float = 1.0
    fuses: bool = False
    """It conjugates with the token before it (아프 + 었 = 아팠) and is not simply appended."""


def render(tokens: Iterable[Token], variant: Variant) -> str:
    """The paper's notation: 배_03|NNG 를|JKO, or Sau_khi|N."""
    return " ".join(
        token.form.replace(" ", "_")
        + (f"_{token.sense}" if token.sense and variant.has_senses else "")
        + (f"|{plain_pos(token.pos)}" if variant.has_pos else "")
        for token in tokens
    )


def plain_pos(pos: str) -> str:
    """A tag without Kiwi's mark of regular or irregular conjugation: VV-I becomes VV."""
    return pos.partition("-")[0]
