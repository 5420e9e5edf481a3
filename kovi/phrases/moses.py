"""A phrase table in the text format of Moses."""

from collections.abc import Iterator
from functools import cache, partial

import pyarrow as pa

from kovi.config.names import Direction
from kovi.config.phrases import MAX_PHRASE_TOKENS
from kovi.phrases.storage import variant_of

_ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "|": "&#124;",
        "<": "&lt;",
        ">": "&gt;",
        "'": "&apos;",
        '"': "&quot;",
        "[": "&#91;",
        "]": "&#93;",
    }
)


def moses_lines(table: pa.Table, direction: Direction) -> list[str]:
    """`source ||| target ||| four scores ||| links ||| three counts`, sorted as Moses needs."""
    return sorted(_lines(table, direction))


def _lines(table: pa.Table, direction: Direction) -> Iterator[str]:
    source, target = direction.source, direction.target
    escaped = partial(_escaped, has_pos=variant_of(table).has_pos)
    scores = f"p_{source}", f"lex_{source}", f"p_{target}", f"lex_{target}"
    counts = f"{target}_count", f"{source}_count", "count"
    for batch in table.to_batches(10_000):
        for row in batch.to_pylist():
            yield " ||| ".join(
                [
                    escaped(row[source]),
                    escaped(row[target]),
                    " ".join(f"{row[score]:.6g}" for score in scores),
                    _links(row["links"], direction),
                    " ".join(str(row[count]) for count in counts),
                ]
            )


def _escaped(phrase: str, has_pos: bool) -> str:
    if not has_pos:
        return phrase.translate(_ESCAPES)
    # The bar before a tag is Moses' own way to write a factor.
    tokens = (token.rpartition("|") for token in phrase.split(" "))
    return " ".join(f"{form.translate(_ESCAPES)}|{tag}" for form, _, tag in tokens)


@cache
def _links(bits: int, direction: Direction) -> str:
    links = [divmod(bit, MAX_PHRASE_TOKENS) for bit in range(bits.bit_length()) if bits >> bit & 1]
    if direction.source == "vi":
        links = sorted((vi, ko) for ko, vi in links)
    return " ".join(f"{source}-{target}" for source, target in links)
