"""A phrase as people write it: 먹다 for 먹, 먹은 for 먹 은, -ㄴ 사람 for ᆫ 사람."""

import re
from collections.abc import Sequence

from kovi.config.names import Lang
from kovi.text import korean, vietnamese
from kovi.text.tokens import Token

_NEEDS_AN_ENDING = ("VV", "VA", "VX", "VC", "XSV", "XSA", "EP")
_NEEDS_A_STEM = ("E", "J", "XS", "VCP")
_CITATION_ENDING = Token("다", "EF", False, fuses=True)
_LETTERS = str.maketrans("ᆫᆯᆷᆸᆻ", "ㄴㄹㅁㅂㅆ")
_STOPS = " .,;:!?…"
_NOT_A_LETTER = re.compile(r"[\W_]+")


def natural_text(tokens: Sequence[Token], lang: Lang) -> str:
    if lang == "vi":
        return vietnamese.restore(tokens).strip(_STOPS)
    if tokens[-1].pos.startswith(_NEEDS_AN_ENDING):
        tokens = [*tokens, _CITATION_ENDING]
    bound = not tokens[0].space and tokens[0].pos.startswith(_NEEDS_A_STEM)
    return ("-" * bound + korean.restore(tokens).translate(_LETTERS)).strip(_STOPS)


def uninflected(tokens: Sequence[Token]) -> Sequence[Token]:
    """A Korean phrase without the particles and endings that close it."""
    while len(tokens) > 1 and tokens[-1].pos.startswith(("E", "J", "SF")):
        tokens = tokens[:-1]
    return tokens


def search_key(text: str) -> str:
    """Text is found whatever its capitals, spacing and punctuation. A leading hyphen is kept."""
    return "-" * text.startswith("-") + _NOT_A_LETTER.sub("", text.lower())
