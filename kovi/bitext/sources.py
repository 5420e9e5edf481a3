"""Reading the pairs of any source: which files it means, and which reader takes each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kovi.bitext.opus import fetch_corpus
from kovi.bitext.pair import Pair
from kovi.bitext.readers.dictionary import is_krdict, read_dictionary
from kovi.bitext.readers.documents import DOCUMENTS, read_documents
from kovi.bitext.readers.inputs import Input, NoPairsError, inputs, those_with_pairs
from kovi.bitext.readers.lines import read_parallel
from kovi.bitext.readers.pairing import partners, sole_language
from kovi.bitext.readers.records import read_json
from kovi.bitext.readers.subtitles import SUBTITLES, read_subtitles
from kovi.bitext.readers.table import read_delimited, read_workbook
from kovi.bitext.readers.tmx import read_tmx
from kovi.config.names import LANGUAGE_NAMES
from kovi.config.sources import Source
from kovi.errors import KoviError

# The formats that hold both languages in one file.
_READERS = {
    ".tsv": read_delimited,
    ".csv": read_delimited,
    ".xlsx": read_workbook,
    ".xlsm": read_workbook,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".tmx": read_tmx,
    ".xml": read_tmx,
}
_SAVE_AS = {".xls": "xlsx", ".ods": "xlsx", ".parquet": "TSV", ".pdf": "text", ".doc": "docx"}
_SAVE_AS |= dict.fromkeys([".hwp", ".hwpx"], "docx") | dict.fromkeys([".tar", ".tgz", ".7z"], "zip")


def input_files(source: Source) -> list[Path]:
    """The local files whose content decides what `read_source` yields. OPUS's are downloaded."""
    return list(dict.fromkeys(file.path for file in _inputs(source)))


def read_source(source: Source) -> Iterator[Pair]:
    """The pairs as the files have them, uncleaned. A source without any is an error."""
    files = _inputs(source)
    dictionaries = list(dict.fromkeys(file.path for file in files if is_krdict(file)))
    if source.part and not dictionaries:
        raise KoviError(f"{source.label} is not KRDict, so it has no `part`")
    if source.ko:
        parts = [_read_two(*files, align=source.align)]
    else:
        others = [file for file in files if file.path not in dictionaries]
        parts = [read_dictionary(dictionaries, source.part), *_read_each(others, source)]
    return those_with_pairs(parts, source.label)


def sources_of(paths: Sequence[Path]) -> list[Source]:
    """The sources that files named on a command line make, with the halves of each put together."""
    files = [Input(path) for path in paths if path.is_file() and path.suffix.lower() != ".zip"]
    halves = [file for file in files if file.suffix not in (*_READERS, *_SAVE_AS)]
    matched = partners(halves)
    # Two files that are left, one in each language, belong together whatever their names.
    left = [file for file in halves if file not in (*matched, *matched.values())]
    lone = [(lang, file) for file in left if (lang := sole_language(file))]
    if sorted(lang for lang, _ in lone) == ["ko", "vi"]:
        matched[dict(lone)["ko"]] = dict(lone)["vi"]
    return [
        Source(ko=path, vi=matched[file].path) if file in matched else Source(path=path)
        for path in paths
        if (file := Input(path)) not in matched.values()
    ]


def _inputs(source: Source) -> list[Input]:
    if source.opus:
        return [file for file in inputs(fetch_corpus(source.opus)) if file.suffix in (".ko", ".vi")]
    if source.path:
        return inputs(source.path)
    return [_only_input(path) for path in (source.ko, source.vi, source.ko_analysis) if path]


def _only_input(path: Path) -> Input:
    files = inputs(path)
    if len(files) != 1:
        raise KoviError(f"{path} should be one file; a folder or zip of several goes under `path`")
    return files[0]


def _read_each(files: list[Input], source: Source) -> Iterator[Iterator[Pair]]:
    matched = partners([file for file in files if file.suffix not in (*_READERS, *_SAVE_AS)])
    vietnamese = set(matched.values())
    is_folder = source.path is not None and source.path.is_dir()
    for file in files:
        if file in matched:
            # Text files in a folder are documents, but a zip of just two is a way to ship lines.
            is_document = file.suffix == ".txt" and (is_folder or len(matched) > 1)
            align = (is_document or None) if source.align is None else source.align
            yield _read_two(file, matched[file], align=align)
        elif file not in vietnamese:
            yield _read_one(file, source, among_others=len(files) > 1)


def _read_one(file: Input, source: Source, among_others: bool) -> Iterator[Pair]:
    _check_supported(file)
    if file.suffix not in _READERS:
        if among_others and file.suffix not in (".txt", ".ko", ".vi", *SUBTITLES, *DOCUMENTS):
            raise NoPairsError(f"{file} is in no format that holds pairs")
        if lang := sole_language(file):
            raise NoPairsError(
                f"{file} is {LANGUAGE_NAMES[lang]} only, and no file of the same name is its "
                "translation, as a.vi.txt is of a.ko.txt"
            )
    yield from _READERS.get(file.suffix, read_delimited)(file, source.fields)


def _read_two(
    ko: Input, vi: Input, analysis: Input | None = None, *, align: bool | None
) -> Iterator[Pair]:
    _check_supported(ko)
    _check_supported(vi)
    if (ko.suffix in SUBTITLES) != (vi.suffix in SUBTITLES):
        raise KoviError(f"of {ko} and {vi}, only one is subtitles")
    is_subtitles = ko.suffix in SUBTITLES
    if align is None:
        align = ko.suffix in DOCUMENTS or vi.suffix in DOCUMENTS
    if analysis and (is_subtitles or align):
        raise KoviError(f"{analysis}: an analysis needs files that match line by line")
    if is_subtitles:
        yield from read_subtitles(ko, vi)
    else:
        yield from read_documents(ko, vi) if align else read_parallel(ko, vi, analysis)


def _check_supported(file: Input) -> None:
    if file.suffix in _SAVE_AS:
        raise NoPairsError(
            f"{file}: kovi reads no {file.suffix}; save it as {_SAVE_AS[file.suffix]}"
        )
