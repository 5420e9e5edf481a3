"""Translation memories in TMX."""

import re
from collections.abc import Iterator

from lxml import etree

from kovi.bitext.pair import Pair
from kovi.bitext.readers.inputs import Input, NoPairsError
from kovi.config.sources import Fields
from kovi.errors import KoviError
from kovi.files import decoded

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_LANGUAGES = {"ko": "ko", "kor": "ko", "vi": "vi", "vie": "vi"}
# These hold the formatting codes of the original document.
_CODES = [f"{{*}}{tag}" for tag in ("bpt", "ept", "it", "ph", "ut")]
# XML forbids control characters, yet translation tools write them.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0*(?:[0-8bcef]|1[\da-f]);", re.IGNORECASE)
_CHUNK_CHARACTERS = 1 << 16


def read_tmx(file: Input, _fields: Fields) -> Iterator[Pair]:
    name, found = str(file), False
    for unit in _units(file):
        if (entity := next(unit.iter(etree.Entity), None)) is not None:
            raise KoviError(
                f"{file}, line {unit.sourceline}: kovi expands no entity: {entity.text}"
            )
        etree.strip_elements(unit, *_CODES, with_tail=False)
        sides: dict[str | None, str] = {}
        for variant in unit.iterchildren("{*}tuv"):
            code = variant.get(_XML_LANG) or variant.get("lang", "")
            text = "".join(
                text for seg in variant.iterchildren("{*}seg") for text in seg.itertext()
            )
            sides.setdefault(_LANGUAGES.get(re.split("[-_]", code.lower())[0]), text.strip())
        if "ko" in sides and "vi" in sides:
            found = True
            yield Pair(sides["ko"], sides["vi"], name, unit.sourceline)
    if not found:
        raise NoPairsError(f"{file} has no unit in both Korean (ko) and Vietnamese (vi)")


def _units(file: Input) -> Iterator[etree._Element]:
    # The parser is fed decoded text: editors change a file's encoding, but not its declaration.
    parser = etree.XMLPullParser(
        tag="{*}tu", resolve_entities=False, no_network=True, remove_comments=True, encoding="utf-8"
    )
    try:
        with file.open() as stream, decoded(stream, file) as text:
            chunk = text.read(_CHUNK_CHARACTERS).lstrip()
            while chunk:
                # Reading on to the line's end keeps a character reference in one piece.
                parser.feed(_CONTROLS.sub(" ", chunk + text.readline(_CHUNK_CHARACTERS)).encode())
                for _, unit in parser.read_events():
                    yield unit
                    unit.clear()
                    while unit.getprevious() is not None:
                        del unit.getparent()[0]
                chunk = text.read(_CHUNK_CHARACTERS)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise KoviError(f"{file} is not valid TMX: {error.msg}") from None
