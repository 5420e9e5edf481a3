"""Entries of KRDict, the learner dictionary of the National Institute of Korean Language.

The official download is a zip of XML or JSON files in the Lexical Markup Framework (LMF).
`entries.jsonl.gz` holds one `Entry` a line, with the field names used here.
"""

import html
import json
import unicodedata
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from lxml import etree
from pydantic import BaseModel, ValidationError

from kovi.bitext.readers.inputs import Input, inputs
from kovi.errors import KoviError

# An LMF element as the JSON export has it: attributes, `feat` pairs and children by tag name.
Node = dict[str, Any]

EXAMPLE_TYPES = {"구": "phrase", "문장": "sentence", "대화": "dialogue"}
NO_EQUIVALENT = "(Không có từ tương ứng)"
# XML forbids these, yet the export has some.
CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))


class Example(BaseModel):
    type: str  # phrase, sentence or dialogue; a turn of a dialogue may lack the headword
    text: str


class Sense(BaseModel):
    definition: str | None = None
    vietnamese: str | None = None  # the equivalents, separated by commas
    vietnamese_definition: str | None = None
    examples: list[Example] = []


class Entry(BaseModel):
    """One homograph in one part of speech. An idiom has its parent's `id` and an empty `pos`."""

    id: int
    word: str
    pos: str = ""
    origin: str | None = None  # hanja, or the spelling of a loanword's source
    level: str | None = None
    homonym: int | None = None
    senses: list[Sense]


def read_entries(path: Path) -> list[Entry]:
    """Read the official zip, one XML or JSON file from it, or JSON Lines (gzipped or not)."""
    try:
        entries = [entry for file in inputs(path) for entry in _parse(file)]
    except (ValueError, etree.ParseError) as error:
        raise KoviError(f"{path} is not a KRDict file: {_first_fault(error)}") from error
    if not entries:
        raise KoviError(f"{path} holds no KRDict entry; give the official zip or entries.jsonl.gz")
    return entries


def _first_fault(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return " ".join([*map(str, fault["loc"]), fault["msg"]])
    return str(error)


def _parse(file: Input) -> Iterator[Entry]:
    match file.suffix:
        case ".jsonl":
            yield from (Entry.model_validate_json(line) for line in file.lines() if line.strip())
        case ".json":
            for resource in _children(json.load(file.whole(), strict=False), "LexicalResource"):
                for lexicon in _children(resource, "Lexicon"):
                    yield from map(_entry, _children(lexicon, "LexicalEntry"))
        case ".xml":
            stream = BytesIO(file.whole().getvalue().translate(None, CONTROL_BYTES))
            for _, element in etree.iterparse(stream, tag="LexicalEntry", resolve_entities=False):
                yield _entry(_node(element))
                element.clear()


def _node(element: etree._Element) -> Node:
    node: Node = dict(element.items())
    for child in element.iterchildren("*"):
        node.setdefault(child.tag, []).append(_node(child))
    return node


def _children(node: object, tag: str) -> list[Node]:
    """The JSON export writes a lone child as an object, and several as a list."""
    found = node.get(tag, []) if isinstance(node, dict) else []
    return found if isinstance(found, list) else [found]


def _values(node: Node, feature: str) -> list[str]:
    found = (feat.get("val", "") for feat in _children(node, "feat") if feat.get("att") == feature)
    texts = (unicodedata.normalize("NFC", html.unescape(str(value))).strip() for value in found)
    return list(filter(None, texts))


def _value(node: Node, feature: str) -> str | None:
    return next(iter(_values(node, feature)), None)


def _entry(node: Node) -> Entry:
    forms = (form for lemma in _children(node, "Lemma") for form in _values(lemma, "writtenForm"))
    return Entry.model_validate(
        {
            "id": node.get("val"),
            "word": next(forms, None),
            "pos": _value(node, "partOfSpeech") or "",
            "origin": _value(node, "origin"),
            "level": _value(node, "vocabularyLevel"),
            "homonym": _value(node, "homonym_number"),
            "senses": [_sense(sense) for sense in _children(node, "Sense")],
        }
    )


def _sense(node: Node) -> Sense:
    translations = _children(node, "Equivalent")
    vietnamese = next((t for t in translations if _value(t, "language") == "베트남어"), {})
    equivalents = (_value(vietnamese, "lemma") or "").replace(NO_EQUIVALENT, "").strip()
    return Sense(
        definition=_value(node, "definition"),
        vietnamese=equivalents or None,
        vietnamese_definition=_value(vietnamese, "definition"),
        examples=[
            Example(type=EXAMPLE_TYPES.get(_value(group, "type") or "", "sentence"), text=text)
            for group in _children(node, "SenseExample")
            for text in _values(group, "example")
        ],
    )
