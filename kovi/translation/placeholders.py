"""Stand-in words for protected spans. Changing them invalidates every model."""

import re
from collections.abc import Sequence

from kovi.translation.spans import Span

# Kiwi takes Latin letters for a noun and finds the particle after them, which it does not do after
# a symbol. No Vietnamese word holds these, and `find_spans` protects them where a user writes one.
PLACEHOLDERS = ("zq", "jq", "wq", "fq", "qz", "qj")
PLACEHOLDER = re.compile("|".join(PLACEHOLDERS))


def mask(text: str, spans: Sequence[Span], names: Sequence[str] = PLACEHOLDERS) -> str:
    """Replace each span, in order, by its name."""
    parts, position = [], 0
    for (start, end, _), name in zip(spans, names[: len(spans)], strict=True):
        before, after = text[max(start - 1, 0) : start], text[end : end + 1]
        touches = _would_merge(before) or (start == position and bool(parts))
        parts += [text[position:start], " " * touches, name, " " * _would_merge(after)]
        position = end
    return " ".join(("".join(parts) + text[position:]).split())


def _would_merge(neighbour: str) -> bool:
    return neighbour.isalnum() and not "가" <= neighbour <= "힣"
