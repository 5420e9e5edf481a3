"""Which columns of a table are Korean and Vietnamese, and where its pairs begin."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from kovi.bitext.pair import Pair
from kovi.bitext.readers.analysed import is_analysed, with_plain_korean
from kovi.bitext.readers.inputs import NoPairsError
from kovi.bitext.tables import Row, is_pair
from kovi.config.names import LANGS, LANGUAGE_NAMES, Lang
from kovi.config.sources import Fields
from kovi.errors import KoviError
from kovi.text.normalize import script_language

_SAMPLE_ROWS = 500
_TOP_ROWS = 20
_HEADINGS = {
    "ko": re.compile(r"(?<![a-z])(?:ko|kor|kr|korean|tiếng hàn)(?![a-z])|한국어|한글"),
    "vi": re.compile(r"(?<![a-z])(?:vi|vie|vn|vietnamese|tiếng việt)(?![a-z])|베트남어"),
}
_SIDE_HEADINGS = [re.compile("원문|bản gốc|source"), re.compile("번역문?|bản dịch|target")]
_SENTENCE_END = tuple(".?!…")
# Letters of Vietnamese alone, then those that it shares with French, then with English.
_ALPHABETS = [re.compile(letters) for letters in ("[ăđĐơưĩũẠ-ỹ]", "[À-ÃÈ-ÍÒ-ÕÙÚÝà-ý]", "[A-Za-z]")]


class Columns(NamedTuple):
    ko: int
    vi: int
    ko_analysis: int | None


def table_pairs(
    name: str, rows: Iterator[Row], fields: Fields, keys: Sequence[str] = (), loose: str = ""
) -> Iterator[Pair]:
    """The pairs in `rows`. One that lacks a side is kept, for cleaning to report.

    `keys` are the columns' names, where those stand outside the rows. `loose` is the delimiter,
    if it also occurs in prose, so that a row with too many cells may have been cut wrongly.
    """
    head = list(islice((row for row in rows if "".join(row[1]).strip()), _SAMPLE_ROWS))
    if not head:
        raise NoPairsError(f"{name} is empty")
    sample = [[unicodedata.normalize("NFC", cell.strip()) for cell in cells] for _, cells in head]
    start = 0 if keys else _below_header(sample, fields)
    header = keys or (sample[start - 1] if start else [])
    if start == len(sample):
        raise NoPairsError(f"{name} has a header and no pairs")
    place = f"{name}, line {head[start][0]}"
    ko, vi, analysis = _find_columns(sample[start:], header, fields, place)
    needed = max(ko, vi, analysis or 0) + 1
    width = max(len(header), min(map(len, filter(is_pair, sample[start:])), default=needed))
    if not header:
        top = (_padded(cells, needed) for cells in sample[:_TOP_ROWS])
        start = next((i for i, cells in enumerate(top) if not _is_title(cells[ko], cells[vi])), 0)
    for number, cells in chain(head[start:], rows):
        if len(cells) < needed:
            cells = _padded(cells, needed)
        elif loose and len(cells) > width and "".join(cells[width:]).strip():
            raise KoviError(
                f"{name}, line {number}: {len(cells)} cells where other rows have {width}; "
                f"put quotes around text that holds '{loose}'"
            )
        korean, vietnamese = cells[ko].strip(), cells[vi].strip()
        if korean or vietnamese:
            analysed = "" if analysis is None else cells[analysis].strip()
            pair = Pair(korean, vietnamese, name, number, analysed)
            yield with_plain_korean(pair) if analysis == ko else pair


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _fold(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= 4 and not cell.endswith(_SENTENCE_END)


def _names(heading: str) -> set[str]:
    """The languages that a heading names, as in `Korean`, `text_ko` or `Tiếng Hàn`."""
    named = {lang for lang, pattern in _HEADINGS.items() if pattern.search(_fold(heading))}
    return named if _is_label(heading) else set()


def _below_header(sample: list[list[str]], fields: Fields) -> int:
    """The index of the row under one that names the columns, or 0 if none does."""
    wanted = {_fold(name) for _, name in fields if isinstance(name, str)}
    below = 0
    for index, cells in enumerate(sample[:_TOP_ROWS], start=1):
        if wanted <= set(map(_fold, cells)) if wanted else _is_header(cells):
            below = index
        elif below and is_pair(cells):
            break
    return below


def _is_header(cells: list[str]) -> bool:
    # 한국어 beside "tiếng Hàn" is a pair. Beside "tiếng Việt" it is a header.
    named = list(map(_names, cells))
    sides = all(any(side.fullmatch(_fold(cell)) for cell in cells) for side in _SIDE_HEADINGS)
    return sides or ({"ko"} in named and {"vi"} in named)


def _is_title(ko: str, vi: str) -> bool:
    """Whether a row at the top is a title or heading, and not a pair, not even a faulty one."""
    if not ko or not vi:
        return True
    # Any Hangul counts: "Firefox Sync 탭" is Korean, though most of its letters are not.
    translated = is_pair([ko, vi]) or (re.search("[가-힣]", ko) and script_language(vi) == "vi")
    return ko != vi and not translated and _is_label(ko) and _is_label(vi)


def _find_columns(
    sample: list[list[str]], header: Sequence[str], fields: Fields, place: str
) -> Columns:
    columns = list(zip_longest(*sample, fillvalue=""))
    given = {
        role: _named_column(wanted, header, max(len(columns), len(header)), place)
        for role, wanted in fields
        if wanted is not None
    }
    free = {i: set(cells) - {""} for i, cells in enumerate(columns) if i not in given.values()}
    analysed = [i for i, cells in enumerate(columns) if is_analysed(cells)]
    analysis = given.get("ko_analysis", next(iter(analysed), None))
    counts = _language_counts({i: cells for i, cells in free.items() if i not in analysed})
    if not counts["ko"] and analysis is not None:
        given.setdefault("ko", analysis)
    for lang in LANGS:
        if lang not in given:
            left = {i: count for i, count in counts[lang].items() if i not in given.values()}
            given[lang] = _best_column(left, lang, header, place)
    return Columns(given["ko"], given["vi"], analysis)


def _language_counts(columns: dict[int, set[str]]) -> dict[Lang, dict[int, int]]:
    """The columns of each language, with the number of their cells that show it."""
    scripts = {i: Counter(map(script_language, cells)) for i, cells in columns.items()}
    # Some rows may have their sides swapped, so a column counts for its main script only.
    lean = {i: count["ko"] - count["vi"] for i, count in scripts.items() if count["ko"]}
    korean = [i for i in lean if lean[i] > 0] or sorted(lean, key=lambda i: -lean[i])[:1]
    latin = {
        i: [cell for cell in cells if script_language(cell) == "vi"]
        for i, cells in columns.items()
        if i not in korean and scripts[i]["vi"] > scripts[i][None]
    }
    for alphabet in _ALPHABETS:
        found = {i: len(list(filter(alphabet.search, cells))) for i, cells in latin.items()}
        if any(found.values()):
            break
    vietnamese = {i: count for i, count in found.items() if count}
    return {"ko": {i: scripts[i]["ko"] for i in korean}, "vi": vietnamese}


def _named_column(wanted: int | str, header: Sequence[str], width: int, place: str) -> int:
    headings = list(map(_fold, header))
    if isinstance(wanted, str) and _fold(wanted) in headings:
        return headings.index(_fold(wanted))
    if isinstance(wanted, int) and wanted <= width:
        return wanted - 1
    known = f"; there are {', '.join(filter(None, header))}" if header else ""
    raise NoPairsError(f"{place}: there is no column {wanted!r}{known}")


def _best_column(counts: dict[int, int], lang: Lang, header: Sequence[str], place: str) -> int:
    """`counts` are of distinct cells, so that a column of topics or rare notes is no rival."""
    if not counts:
        raise NoPairsError(f"{place}: no column from here on is {LANGUAGE_NAMES[lang]}")
    headings = dict(enumerate(header))
    rivals = [i for i, count in counts.items() if 2 * count > max(counts.values())]
    exact = [i for i in counts if _HEADINGS[lang].fullmatch(_fold(headings.get(i, "")))]
    rivals = exact or [i for i in rivals if lang in _names(headings.get(i, ""))] or rivals
    if len(rivals) > 1:
        listed = " and ".join(repr(headings.get(i) or i + 1) for i in rivals)
        raise KoviError(
            f"{place}: columns {listed} are each {LANGUAGE_NAMES[lang]}; "
            f"head the right one '{lang}', or name it under `fields` in a config"
        )
    return rivals[0]
