"""KRDict as a corpus: its definitions, its headwords, and the benchmark's split."""

import hashlib
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from kovi.bitext.krdict import read_entries
from kovi.bitext.pair import Pair
from kovi.bitext.readers.inputs import Input
from kovi.config.sources import DictionaryPart
from kovi.console import notice
from kovi.files import bundled, read_lines
from kovi.text.normalize import normalize

SPLIT_HASHES = bundled("corpus") / "krdict-split.tsv"
_SIGNS = {".xml": b"LexicalResource", ".json": b"LexicalResource", ".jsonl": b'"senses":'}

# Commas inside brackets separate no equivalents: "(lấy, cầm) rồi" is one.
_EQUIVALENT = re.compile(r"(?:\([^()]*\)|\d,\d|[^,;])+")
# A word for something Korean is first spelt in Latin letters: "Gama; túi rơm".
_ROMANISED = re.compile(r"^[A-Z][A-Za-z -]*;(?=.*\w)")
# An idiom is also glossed word for word, in brackets.
_GLOSS = re.compile(r"\([^()]*\)\.?")


def is_krdict(file: Input) -> bool:
    return file.suffix in _SIGNS and _SIGNS[file.suffix] in file.head()


def read_dictionary(paths: list[Path], part: DictionaryPart | None) -> Iterator[Pair]:
    """Pairs are numbered by the id of their entry."""
    definitions: dict[tuple[str, str], int] = {}
    headwords: dict[tuple[str, str], int] = {}
    for entry in chain.from_iterable(map(read_entries, paths)):
        for sense in entry.senses:
            if sense.definition and sense.vietnamese_definition:
                definitions.setdefault((sense.definition, sense.vietnamese_definition), entry.id)
            for equivalent in split_equivalents(sense.vietnamese or ""):
                headwords.setdefault((entry.word, equivalent), entry.id)
    chosen = {None: definitions | headwords, "headwords": headwords}.get(part, definitions)
    name = f"KRDict {part}" if part else "KRDict"
    pairs = [Pair(ko, vi, name, number) for (ko, vi), number in chosen.items()]
    yield from _benchmark_split(pairs, part) if part in ("train", "dev", "test") else pairs


def split_equivalents(text: str) -> list[str]:
    found = map(str.strip, _EQUIVALENT.findall(_ROMANISED.sub("", text)))
    return [equivalent for equivalent in found if equivalent and not _GLOSS.fullmatch(equivalent)]


def definition_hash(korean: str) -> str:
    """Of the letters only, so that a line is still found after its spacing was corrected."""
    letters = "".join(filter(str.isalnum, normalize(korean, "ko")))
    return hashlib.sha256(letters.encode()).hexdigest()[:12]


def _benchmark_split(definitions: list[Pair], part: str) -> list[Pair]:
    held_out = dict(line.split("\t") for line in read_lines(SPLIT_HASHES))
    hashed = [(definition_hash(pair.ko), pair) for pair in definitions]
    if part == "train":
        return [pair for key, pair in hashed if key not in held_out]
    found = dict(reversed(hashed))
    wanted = [key for key, split in held_out.items() if split == part]
    if missing := sum(key not in found for key in wanted):
        notice(f"This release of KRDict lacks {missing:,} of the {len(wanted):,} {part} lines")
    return [found[key] for key in wanted if key in found]
