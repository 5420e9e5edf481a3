"""Translating files and streams, and the account of how it went."""

import csv
import json
from codecs import getwriter
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import IO, Literal, NamedTuple

from kovi.config.names import Lang
from kovi.console import progress_bar
from kovi.errors import KoviError
from kovi.files import read_lines
from kovi.text.normalize import script_language
from kovi.translation.documents.columns import evident_language
from kovi.translation.documents.formats import Document, open_document
from kovi.translation.documents.tables import inert
from kovi.translation.translator import Translation, Translator

_OTHER: dict[Lang, Lang] = {"ko": "vi", "vi": "ko"}
_SAMPLE_TEXTS = 1000
_WAITING_LINES = 20_000


class OpenFile(NamedTuple):
    path: Path
    document: Document
    target: Lang
    characters: int


@dataclass
class Job:
    models: dict[Lang, Path]
    """By target language. With two, each input's script decides."""
    glossary: Path | None = None
    beam_size: int | None = None
    column: str | None = None
    report: Literal["bilingual", "json"] | None = None
    """Write a record of each text instead of the document."""
    n_best: int = 1
    totals: Counter[str] = field(default_factory=Counter)
    _translators: dict[Lang, Translator] = field(default_factory=dict)

    def open(self, path: Path) -> OpenFile:
        """Read a file through once, so that a fault in it shows before any work is done."""
        if not path.stat().st_size:
            raise KoviError(f"{path} is empty")
        source = None if len(self.models) > 1 else _OTHER[next(iter(self.models))]
        document = open_document(path, source, self.column)
        target = self._target(document.texts())
        return OpenFile(path, document, target, sum(map(len, document.texts())))

    def translate_file(self, file: OpenFile, output: IO[bytes]) -> None:
        translator, bar = self._translator(file.target), progress_bar()
        bar.disable |= output.isatty()
        task = bar.add_task(file.path.name, total=file.characters)

        def translations() -> Iterator[Translation]:
            for translation in self._translate(file.document.texts(), translator):
                bar.advance(task, len(translation.source))
                yield translation

        with bar:
            if self.report:
                self._write_records(translations(), output)
            else:
                file.document.write((found.text for found in translations()), file.target, output)

    def translate_stream(self, path: Path | None, output: IO[bytes]) -> None:
        """Answer each line of a pipe or of standard input without waiting for the next."""
        target: Lang | None = None
        lines = None
        for lines in _as_they_come(read_lines(path)):
            # One line decides, since the size of a batch is a matter of timing.
            if not target and (first := next(filter(evident_language, lines), None)):
                target = self._target([first])
            translator = self._translator(target or self._target(lines))
            self._write_records(self._translate(lines, translator), output)
            output.flush()
        if not lines:
            raise KoviError(f"{path or 'standard input'} is empty")

    def summary(self) -> str:
        count = self.totals
        parts = [f"Sentences translated: {count['sentences']:,}; unsure: {count['unsure']:,}."]
        if count["passed"]:
            parts.append(f"Texts left as they were: {count['passed']:,}.")
        if self.glossary:
            parts.append(f"Glossary terms: {count['terms']:,}")
            rate = count["terms_placed"] / max(count["terms"], 1)
            parts[-1] += f", {rate:.0%} placed by the model." if count["terms"] else "."
        return " ".join(parts)

    def _target(self, texts: Iterable[str]) -> Lang:
        sample = islice(filter(script_language, texts), _SAMPLE_TEXTS)
        target = _OTHER[script_language(" ".join(text[:1000] for text in sample)) or "ko"]
        return target if target in self.models else _OTHER[target]

    def _translator(self, target: Lang) -> Translator:
        if target not in self._translators:
            loaded = Translator.load(self.models[target], target, self.glossary, self.beam_size)
            self._translators[target] = loaded
        return self._translators[target]

    def _translate(self, texts: Iterable[str], translator: Translator) -> Iterator[Translation]:
        for found in translator.stream(texts, self.n_best):
            for name in ("sentences", "unsure", "terms", "terms_placed"):
                self.totals[name] += getattr(found, name)
            self.totals["passed"] += not found.sentences and any(map(str.isalpha, found.source))
            yield found

    def _write_records(self, translations: Iterable[Translation], output: IO[bytes]) -> None:
        text = getwriter("utf-8")(output, "replace")
        table = csv.writer(text, "excel-tab", lineterminator="\n")
        cell = str if output.isatty() else inert
        for found in translations:
            if self.report == "bilingual":
                table.writerow([cell(found.source), cell(found.text)])
            else:
                text.write(f"{_as_json(found) if self.report else found.text}\n")


def _as_json(found: Translation) -> str:
    record = {
        "source": found.source,
        "translation": found.text,
        "score": found.score and round(found.score, 4),
        "unsure": bool(found.unsure),
        "alternatives": [
            {"translation": text, "score": round(score, 4)} for text, score in found.alternatives
        ],
    }
    return json.dumps(record, ensure_ascii=False)


def _as_they_come(lines: Iterator[str]) -> Iterator[list[str]]:
    """Batches of all the lines that have arrived: one from a person, thousands from a file."""
    arrived: Queue[str | Exception | None] = Queue(_WAITING_LINES)

    def read() -> None:
        try:
            for line in lines:
                arrived.put(line)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        items = [arrived.get()]
        items += [arrived.get() for _ in range(arrived.qsize())]
        if batch := [item for item in items if isinstance(item, str)]:
            yield batch
        if isinstance(items[-1], Exception):
            raise items[-1]
        if items[-1] is None:
            return
