"""Inline markup, taken out of raw text before anything can normalise it or cut through it.

Each piece leaves one private-use character behind. The text of a link or of emphasis is
translated by itself, so its markup cannot come apart.
"""

import re
from typing import NamedTuple

from kovi.errors import KoviError
from kovi.translation.spans import TAG, VERBATIM

_WORDS, _ORNAMENTS, _PLANE_SIZE = 0xF0000, 0x100000, 0x10000
ORNAMENT = (
    "\U00100000-\U0010ffff※•*|=^ㅋㅎㅠㅜ\u2190-\u21ff\u2300-\u23ff\u2460-\u24ff\u25a0-\u27bf"
    "\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\U000e0020-\U000e007f"
)
"""The characters that are no part of a sentence when they stand at its edge."""

_LITERAL = (
    r"(?<!`)(?P<ticks>`{1,3}+).{1,1000}?(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<code>code|kbd|samp|pre)\b.{1,1000}?</(?P=code)>"
    r"|<[^\s<>:@]{1,64}(?:://|@)[^\s<>]{1,2000}>|\\[^\w\s]|[\U000f0000-\U0010ffff]"
)
_ORNAMENT = (
    r"<!--.{0,1000}?-->|\[\^[^\]\s]{1,40}\]:?|\{\\[^{}]{1,200}\}|[0-9#*]\ufe0f?\u20e3"
    # WebVTT's speakers and times, and a terminal's colours
    r"|<v[ .][^<>]{1,80}>|<[\d:.]{9,12}>|\x1b\[[\d;]{0,20}m"
)
_PAIRS = (
    # An address has some ASCII in it, unlike the aside in [공지](필독).
    r"!?\[(?P<link>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,500}+)\]"
    r"(?:\((?=[^\s()]{0,200}[#-'*-~])(?:[^()]|\([^()]{0,200}\)){1,2000}+\)|\[[ -Z_-~]{1,100}\])"
    r"|<(?P<name>[A-Za-z][\w:]{0,40}+)(?:[\s.][^<>]{0,2000})?>(?P<element>.{1,1000}?)</(?P=name)>"
    r"|(?P<mark>\*{1,3}+|~~|(?<!\w)_{1,3}+)(?P<emphasis>[^\s*_~].{0,1000}?)(?<!\s)(?P=mark)"
    r"(?![A-Za-z0-9_*])"
)
_MARKUP = re.compile(f"{_LITERAL}|{_PAIRS}|(?P<ornament>{_ORNAMENT}|{TAG})|{VERBATIM.pattern}")
# Most lines have none of these, and searching for one is much quicker.
_HINT = re.compile(r"[`<\[{\\*~_&%#@\u20e3\U000f0000-\U0010ffff]|://|(?i:www)\.")


class Markup(NamedTuple):
    opener: str
    inner: str = ""
    """The part that is translated."""
    closer: str = ""


def hold_markup(text: str) -> tuple[str, dict[str, Markup]]:
    """The text with a character for each piece of markup, and what those characters stand for."""
    held: dict[str, Markup] = {}

    def hold(found: re.Match[str]) -> str:
        if len(held) == _PLANE_SIZE:
            raise KoviError(f"a line has over {_PLANE_SIZE:,} tags and addresses; break it up")
        markup = Markup(found[0])
        for inner in ("link", "element", "emphasis"):
            if found[inner]:
                start, end = found.span(inner)
                markup = Markup(text[found.start() : start], found[inner], text[end : found.end()])
        is_ornament = found["ornament"] or markup.inner.rstrip("*_ ").endswith(tuple(".!?:"))
        character = chr((_ORNAMENTS if is_ornament else _WORDS) + len(held))
        held[character] = markup
        return character

    return _MARKUP.sub(hold, text) if _HINT.search(text) else text, held
