"""Markdown. A parser says where the prose is, and everything else is copied from the source."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from kovi.files import lines_with_ends
from kovi.translation.documents.text import Piece, Slot

_FRONT_MATTER = re.compile(r"\A---\s*\n.{0,10000}?\n---(?=\s)", re.DOTALL)
_NOT_PROSE = re.compile(r"\s*<(?:pre|script|style|textarea|!|\?)", re.IGNORECASE)
_REFERENCE = re.compile(
    r"`[^`]{1,1000}`|(?<!\\)\[(?P<text>[^\[\]]{1,500})\](?:\[(?P<label>[^\[\]]{0,200})\]|(?![(\[]))"
)


def markdown_pieces(path: Path) -> Iterator[Piece]:
    from markdown_it import MarkdownIt

    lines = list(lines_with_ends(path))
    source = "".join(line + end for line, end in lines)
    starts = [0, *accumulate(len(line + end) for line, end in lines)]
    # The parser would take a stray CR for the end of a line.
    body = "\n".join(line.replace("\r", " ") for line, _ in lines)
    body = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), body)
    found: dict[str, Any] = {}
    position = 0
    for token in MarkdownIt().enable("table").disable("inline").parse(body, found):
        is_html = token.type == "html_block" and not _NOT_PROSE.match(token.content)
        if not token.map or not (token.type == "inline" or is_html):
            continue
        limit = starts[token.map[1]]
        for wrapped in _paragraph_lines(token.content, joins=not is_html):
            start, end = _locate(wrapped, source, max(position, starts[token.map[0]]), limit)
            original = source[start:end]
            text = _explicit_links(
                " ".join(wrapped) if wrapped[1:] else original, found.get("references", {})
            )
            yield source[position:start]
            yield Slot(text, original=original)
            position = end
    yield source[position:]


def _paragraph_lines(content: str, joins: bool) -> Iterator[list[str]]:
    """Groups of lines that only the editor's width broke."""
    group: list[str] = []
    for line in content.split("\n"):
        group += filter(None, [line.strip().removesuffix("\\")])
        # A line that ends a sentence can stay a line.
        if group and (not joins or line.endswith(("  ", "\\", ".", "!", "?", ":", "$$"))):
            yield group
            group = []
    if group:
        yield group


def _locate(lines: list[str], source: str, position: int, limit: int) -> tuple[int, int]:
    """The span of some lines in the source, where quote marks and indents stand between them."""
    starts = []
    for line in lines:
        # The parser has unescaped a table's bars, and replaced NUL.
        for part in re.split(
            "[| \ufffd]" if source.find(line, position, limit) < 0 else "\n", line
        ):
            starts.append(source.index(part, position, limit))
            position = starts[-1] + len(part)
    return starts[0], position


def _explicit_links(text: str, references: Mapping[str, Mapping[str, str]]) -> str:
    """Write out the address of a link that is named by words, which translation would change."""
    from markdown_it.common.utils import normalizeReference

    def explicit(link: re.Match[str]) -> str:
        label = link["label"] or link["text"] or "^"
        reference = references.get(normalizeReference(label))
        if not reference or label[0] == "^" or (link["label"] and label.isascii()):
            return link[0]
        tail = f"[{label}]" if label.isascii() else f"({reference['href']})"
        return f"[{link['text']}]{tail}"

    return _REFERENCE.sub(explicit, text) if references else text
