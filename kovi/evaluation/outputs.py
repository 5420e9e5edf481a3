"""Any systems' output files and their reference, read line for line."""

from collections.abc import Sequence
from pathlib import Path

from kovi.config.names import LANGUAGE_NAMES, Lang
from kovi.console import notice
from kovi.errors import KoviError
from kovi.evaluation.metrics import MAX_CHARACTERS
from kovi.files import read_lines
from kovi.text.normalize import normalize, script_language


def read_outputs(
    outputs: Sequence[Path], reference: Path, lang: Lang | None
) -> tuple[Lang, list[str], list[list[str]]]:
    """The language, then the normalised lines of the reference and of each output."""
    files = {path: _read(path) for path in dict.fromkeys([reference, *outputs])}
    if not _filled(files[reference]):
        raise KoviError(f"{reference} is empty")
    # An empty last line may be a translation, or only how the file was saved.
    length = max(map(_filled, files.values()))
    for path in outputs:
        sizes = len(files[path]), len(files[reference])
        if min(sizes) < max(_filled(files[path]), _filled(files[reference])):
            raise KoviError(f"{path} has {sizes[0]:,} lines, but {reference} has {sizes[1]:,}")

    script = script_language(" ".join(files[reference]))
    lang = lang or script
    if lang is None:
        raise KoviError(f"cannot tell the language of {reference}; give --lang")
    if script not in (lang, None):
        notice(f"{reference} does not look {LANGUAGE_NAMES[lang]}; --lang is the output's language")
    references, *translations = (
        [normalize(line, lang) for line in (files[path] + [""] * length)[:length]]
        for path in [reference, *outputs]
    )
    return lang, references, translations


def _read(path: Path) -> list[str]:
    lines = list(read_lines(None if path == Path("-") else path))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CHARACTERS:
            raise KoviError(
                f"{path}, line {number:,}: over {MAX_CHARACTERS:,} characters; "
                "give one sentence or paragraph a line"
            )
    return lines


def _filled(lines: list[str]) -> int:
    """The number of lines up to the last that holds text."""
    return max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)
