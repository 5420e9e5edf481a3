"""A document and its translation, aligned by sentence."""

import re
import zlib
from collections.abc import Iterator
from zipfile import BadZipFile

from lxml import etree, html

from kovi.bitext.pair import Pair
from kovi.bitext.readers.inputs import Input, NoPairsError
from kovi.errors import KoviError
from kovi.text.normalize import script_language

_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
DOCUMENTS = (*_HTML, *_MARKDOWN, ".docx")

_BLOCKS = (
    "address article aside blockquote br button caption dd div dt figcaption footer h1 h2 h3 h4 "
    "h5 h6 header li main nav option p section summary td th title"
)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def read_documents(ko: Input, vi: Input) -> Iterator[Pair]:
    """Pairs numbered in their order. The files may be swapped."""
    from kovi.bitext.alignment import align_texts  # Slow to import, and most sources need none.

    texts = sorted(map(document_text, (ko, vi)), key=lambda text: script_language(text) != "ko")
    aligned = align_texts(texts[0], texts[1])
    if not aligned:
        raise NoPairsError(f"{ko} and {vi} have no sentences that match")
    for number, sentences in enumerate(aligned, start=1):
        yield Pair(sentences.ko, sentences.vi, str(ko), number)


def document_text(file: Input) -> str:
    """A document's prose without markup or code. Where it marks paragraphs, they stand apart."""
    if file.suffix == ".docx":
        return "\n\n".join(_docx_paragraphs(file))
    text = file.text()
    if file.suffix in _MARKDOWN:
        from markdown_it import MarkdownIt

        body = re.sub(r"\A---\r?\n.*?\n---\r?\n", "", text, flags=re.DOTALL)  # Front matter.
        return _html_text(MarkdownIt().enable("table").render(body))
    return _html_text(text) if file.suffix in _HTML else text


def _html_text(markup: str) -> str:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.fromstring(" ".join(markup.split()).encode(errors="ignore"), parser)
    if page is None:
        return ""
    etree.strip_elements(page, "script", "style", "pre", "template", "svg", with_tail=False)
    blocks = set(_BLOCKS.split())
    parts = []
    for event, element in etree.iterwalk(page, events=("start", "end")):
        text = element.text if event == "start" else element.tail
        parts += ["\n" * (element.tag in blocks), text or ""]
    return "\n\n".join(filter(None, map(str.strip, "".join(parts).split("\n"))))


def _docx_paragraphs(file: Input) -> Iterator[str]:
    import docx

    try:
        body = docx.Document(file.office_file()).element.body
    except (KeyError, ValueError, BadZipFile, zlib.error, etree.XMLSyntaxError):
        raise KoviError(f"{file} is not a Word document, or is damaged") from None
    # A text box is stored twice, once as a fallback for old versions of Word.
    etree.strip_elements(body, _FALLBACK, f"{_WORD}del", f"{_WORD}moveFrom")
    # `Document.paragraphs` would leave out tables, text boxes and tracked insertions.
    for paragraph in body.iter(f"{_WORD}p"):
        runs = paragraph.iter(f"{_WORD}r")
        own = (run for run in runs if next(run.iterancestors(f"{_WORD}p")) is paragraph)
        if text := "".join(run.text for run in own).strip():
            yield text
