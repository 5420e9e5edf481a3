"""Back-translation (Sennrich et al., 2016): real text, paired with a model's translation of it."""

import heapq
from collections.abc import Iterator
from pathlib import Path
from random import Random

from kovi.bitext.krdict import read_entries
from kovi.bitext.readers.dictionary import is_krdict
from kovi.bitext.readers.inputs import inputs
from kovi.config.names import Lang
from kovi.console import notice, progress_bar
from kovi.errors import KoviError
from kovi.files import check_outputs, writing
from kovi.text.normalize import normalize, script_language
from kovi.translation.translator import Translator

_SAMPLE_LINES = 1000
# A rough translation still teaches its real side, so the bar is lower than for a reader.
_USELESS_BELOW = -1.13


def backtranslate(path: Path, output: Path, model: Path | None, size: int) -> None:
    """Write a seeded sample as Korean TAB Vietnamese, but for what the model fails on."""
    check_outputs([output], [path])
    random = Random(0)
    lines = heapq.nsmallest(size, _lines(path), key=lambda _: random.random())
    lang = script_language(" ".join(line[:1000] for line in lines[:_SAMPLE_LINES]))
    if not lang:
        raise KoviError(f"{path} has no Korean or Vietnamese text")
    other: Lang = "vi" if lang == "ko" else "ko"
    translator = Translator.load(model, other)
    translator.unsure_below = _USELESS_BELOW
    translations = translator.stream(normalize(line, lang) for line in lines)
    kept = 0
    with writing(output) as stream, progress_bar() as bar:
        for found in bar.track(translations, len(lines), description=path.name):
            if found.sentences and not found.unsure:
                sides = {lang: found.source, other: found.text}
                stream.write(f"{sides['ko']}\t{sides['vi']}\n".encode())
                kept += 1
    notice(
        f"Kept {kept:,} of {len(lines):,} lines. Train on them with `direction: {other}-{lang}`."
    )


def _lines(path: Path) -> Iterator[str]:
    """A text's lines, or the dictionary's example sentences."""
    files = inputs(path)
    if not any(map(is_krdict, files)):
        return (line for file in files for line in file.lines() if line.strip())
    senses = (sense for entry in read_entries(path) for sense in entry.senses)
    examples = (example for sense in senses for example in sense.examples)
    return iter(dict.fromkeys(example.text for example in examples if example.type != "phrase"))
