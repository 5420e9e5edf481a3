"""Word documents. Text is replaced inside the original file, so all else in it survives."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from lxml import etree

from kovi.bitext.readers.inputs import Input
from kovi.config.names import Lang
from kovi.errors import KoviError

Element = Any

_PARTS = re.compile(r"word/(?:document|header|footer|footnotes|endnotes|comments)\d*\.xml")
_PARAGRAPH, _RUN, _TEXT, _LINK = map(qn, ["w:p", "w:r", "w:t", "w:hyperlink"])
_IN_PLAIN_RUN = {qn(f"w:{name}") for name in ("rPr", "t", "tab", "br", "lastRenderedPageBreak")}
_NOTES = {qn(f"w:{name}Reference") for name in ("footnote", "endnote", "comment")}
_INVISIBLE = {
    qn(f"w:{name}")
    for name in ("bookmarkStart", "bookmarkEnd", "proofErr", "commentRangeStart", "commentRangeEnd")
}
_MAX_LINK = 500
# Links and note marks move with the words around them, so they are translated as tags.
_MOVABLE = re.compile(r"<w:n(\d+)(?:/>|>(.*?)</w:n\1>)", re.DOTALL)


class WordDocument:
    def __init__(self, path: Path) -> None:
        try:
            self._archive = zipfile.ZipFile(Input(path).office_file())
            names = filter(_PARTS.fullmatch, self._archive.namelist())
            self._parts = {name: parse_xml(self._archive.read(name)) for name in names}
        except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError):
            self._parts = {}
        if not self._parts:
            raise KoviError(f"{path} is not a Word document, or is damaged")
        paragraphs = (p for part in self._parts.values() for p in part.iter(_PARAGRAPH))
        self._stretches = [stretch for p in paragraphs for stretch in _stretches(p)]
        self._texts = list(map(_text, self._stretches))

    def texts(self) -> Iterator[str]:
        return iter(self._texts)

    def write(self, translations: Iterator[str], target: Lang, output: IO[bytes]) -> None:
        for stretch, text in zip(self._stretches, self._texts, strict=True):
            if (translation := next(translations)) != text:
                _replace(stretch, translation)
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in self._archive.namelist():
                if name in self._parts:
                    data = etree.tostring(self._parts[name], encoding="UTF-8", standalone=True)
                else:
                    data = self._archive.read(name)
                archive.writestr(name, data)


def _stretches(parent: Element) -> Iterator[list[Element]]:
    """Runs that are read together. A picture, a field or a tracked change comes between two."""
    children = (child for child in parent if child.tag not in _INVISIBLE)
    for is_inline, group in groupby(children, _is_inline):
        elements = list(group)
        if not is_inline:
            # The paragraphs of a text box are found by themselves.
            yield from (s for e in elements if e.tag != _PARAGRAPH for s in _stretches(e))
        elif any(text.text for element in elements for text in element.iter(_TEXT)):
            yield elements


def _is_inline(element: Element) -> bool:
    if element.tag == _LINK:
        is_plain = all(_is_plain(child) or child.tag in _INVISIBLE for child in element)
        return is_plain and len(element.text) <= _MAX_LINK and "\n" not in element.text
    return element.tag == _TEXT or _is_plain(element) or _is_note(element)


def _is_plain(element: Element) -> bool:
    # A break with a type ends a page or a column.
    plain = (child.tag in _IN_PLAIN_RUN and not child.get(qn("w:type")) for child in element)
    return element.tag == _RUN and all(plain)


def _is_note(element: Element) -> bool:
    tags = {child.tag for child in element}
    return element.tag == _RUN and bool(tags & _NOTES) and _TEXT not in tags


def _text(stretch: list[Element]) -> str:
    parts = []
    for index, element in enumerate(stretch):
        if _is_note(element) or (element.tag == _LINK and not element.text):
            parts.append(f"<w:n{index}/>")
        elif element.tag == _LINK:
            parts.append(f"<w:n{index}>{element.text}</w:n{index}>")
        else:
            parts.append(element.text or "")
    return "".join(parts)


def _replace(stretch: list[Element], translation: str) -> None:
    """Put a translation in the place of some runs, in the character format of the longest."""
    if stretch[0].tag == _TEXT:  # It shares its run with a picture or a page break.
        for index, element in enumerate(stretch):
            element.text = "" if index else translation
        stretch[0].set(qn("xml:space"), "preserve")
        return
    plain = list(filter(_is_plain, stretch))
    pattern = max(plain, key=lambda run: len(run.text), default=OxmlElement("w:r"))
    anchor = OxmlElement("w:r")
    stretch[0].addprevious(anchor)

    def add_run(text: str) -> None:
        if text:
            run = deepcopy(pattern)
            run.text = text
            anchor.addprevious(run)

    position = 0
    for tag in _MOVABLE.finditer(translation):
        add_run(translation[position : tag.start()])
        element, position = stretch[int(tag[1])], tag.end()
        anchor.addprevious(element)
        if tag[2]:
            _replace(element.findall(_RUN), tag[2])
    add_run(translation[position:])
    for element in (anchor, *plain):
        element.getparent().remove(element)
