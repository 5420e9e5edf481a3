"""Stand-in words for protected spans. Changing them invalidates every model."""

import re
from collections.abc import Sequence

from kovi.translation.particles import agree
from kovi.translation.spans import Span

# Kiwi takes Latin letters for a noun and finds the particle after them, which it does not do after
# a symbol. No Vietnamese word holds these, and `find_spans` protects them where a user writes one.
PLACEHOLDERS = ("zq", "jq", "wq", "fq", "qz", "qj")
PLACEHOLDER = re.compile(f"({'|'.join(PLACEHOLDERS)})")
_FINAL_STOP = re.compile(r"[.!?…]*$")


def mask(text: str, spans: Sequence[Span], names: Sequence[str] = PLACEHOLDERS) -> str:
    """Replace each span, in order, by its name."""
    masked, position = "", 0
    for span, name in zip(spans, names[: len(spans)], strict=True):
        masked = _append(_append(masked, text[position : span.start]), name)
        position = span.end
    return _append(masked, text[position:])


def misplaced(source: str, output: str) -> int:
    """How many placeholders are lost, doubled or invented."""
    wanted, found = PLACEHOLDER.findall(source), PLACEHOLDER.findall(output)
    return sum(abs(wanted.count(name) - found.count(name)) for name in {*wanted, *found})


def mend(source: str, output: str) -> str:
    """Leave each of the source's placeholders exactly once. Lost ones go to the end."""
    missing = dict.fromkeys(PLACEHOLDER.findall(source), True)
    output = PLACEHOLDER.sub(lambda name: name[0] if missing.pop(name[0], False) else " ", output)
    stop = _FINAL_STOP.search(output.rstrip())
    assert stop
    return " ".join([*output[: stop.start()].split(), *missing]) + stop[0]


def unmask(output: str, fills: Sequence[str]) -> str:
    """Put each fill in its placeholder's place, with the right particle after it."""
    text, *rest = PLACEHOLDER.split(output)
    for index, (name, following) in enumerate(zip(rest[::2], rest[1::2], strict=True)):
        fill = fills[PLACEHOLDERS.index(name)]
        # A fill must not run into a word, nor two numbers into a third.
        touches = _is_latin(text[-1:]) or (index > 0 and rest[2 * index - 1] in ("", ".", ","))
        text += " " * touches + fill + " " * _is_latin(following[:1]) + agree(fill, following)
    return text


def _append(text: str, more: str) -> str:
    return text + " " * (_is_latin(text[-1:]) and _is_latin(more[:1])) + more


def _is_latin(character: str) -> bool:
    """Whether it would make one word with a Latin letter beside it. Digits do too."""
    return character.isalnum() and not "가" <= character <= "힣"
