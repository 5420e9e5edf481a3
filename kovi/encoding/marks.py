"""Tokens as marked text, from which the sentence can be restored with nothing else.

Each token starts with a mark that says how it attaches. To SentencePiece the marks are ordinary
characters, so they merge into pieces and add no length. Changing them invalidates every model.
"""

import re

from kovi.text.tokens import Token

SPACE, GLUE, FUSE = MARKS = ("▁", "‿", "⁀")
INNER_SPACE = "▂"
_ESCAPE = "␛"

_ESCAPED = {
    **{char: f"{_ESCAPE}{index}" for index, char in enumerate((*MARKS, INNER_SPACE, _ESCAPE))},
    " ": INNER_SPACE,
}
_ESCAPING = str.maketrans(_ESCAPED)
_UNESCAPED = {escaped: char for char, escaped in _ESCAPED.items()}
_ESCAPES = re.compile(f"{INNER_SPACE}|{_ESCAPE}[0-4]?")
_MARKED_TOKEN = re.compile("([{0}]?)([^{0}]+)".format("".join(MARKS)))


def mark(token: Token) -> str:
    return (SPACE if token.space else FUSE if token.fuses else GLUE) + token.form.translate(
        _ESCAPING
    )


def unmark(text: str) -> list[Token]:
    """The tokens of a sentence's joined pieces. They have forms and spacing, and no tags."""
    return [
        Token(_ESCAPES.sub(_unescape, form), "", sign == SPACE, fuses=sign == FUSE)
        for sign, form in _MARKED_TOKEN.findall(text)
    ]


def _unescape(escape: re.Match[str]) -> str:
    return _UNESCAPED.get(escape[0], "")
