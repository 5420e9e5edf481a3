"""Finding the translations of ordinary text in a phrase table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kovi.config.names import Lang, Variant
from kovi.config.phrases import MAX_PHRASE_TOKENS, MAX_QUERY_CHARACTERS
from kovi.errors import KoviError
from kovi.phrases.storage import read_table
from kovi.phrases.wording import natural_text, search_key
from kovi.text import korean
from kovi.text.analysis import analyze_lines
from kovi.text.normalize import normalize

_COLUMNS = ["count", "ko_stem"] + [
    name.format(lang)
    for lang in ("ko", "vi")
    for name in ("{}", "{}_text", "{}_key", "{}_count", "lex_{}")
]
# In a small corpus 학생 may be aligned only as part of 학생이.
_KEYS = {"ko": ("ko_key", "ko_stem"), "vi": ("vi_key",)}
_SENSE_CODE = re.compile(r"[가-힣]_\d\d")
# A Vietnamese word has up to about three syllables.
_LONGEST_PART = {"ko": MAX_PHRASE_TOKENS, "vi": 3 * MAX_PHRASE_TOKENS}


class Translation(NamedTuple):
    text: str
    probability: float
    """Given the text that was looked up, over all the ways in which the corpus analyses it."""
    korean: str
    """The Korean side in the table's notation, which shows its senses."""


class PhraseBook:
    """A stored table, open for looking up."""

    def __init__(self, path: Path) -> None:
        self._table = read_table(path, _COLUMNS)

    def translations(self, text: str, lang: Lang) -> list[Translation]:
        """Of the text as a whole, best first. Korean may name a sense, as in 배_02."""
        text = _checked(text, lang)
        if lang == "ko" and _SENSE_CODE.search(text):
            untagged = pc.replace_substring_regex(self._table["ko"], r"\|[A-Z_]+", "")
            return _pooled(self._table.filter(pc.equal(untagged, text)), lang)
        key = search_key(text)
        for column in _KEYS[lang] if key else ():
            if found := _pooled(self._table.filter(pc.equal(self._table[column], key)), lang):
                return found
        return []

    def parts(self, text: str, lang: Lang) -> Iterator[str]:
        """The longest known phrases of a text, from left to right, without lone endings."""
        line = _checked(text, lang)
        # Vietnamese is cut into syllables, since a segmenter errs on text this short.
        tokens = (
            analyze_lines([line], lang, Variant.MORP)[0] if lang == "ko" else korean.words(line)
        )
        spans = {
            (start, end): natural_text(tokens[start:end], lang)
            for start in range(len(tokens))
            for end in range(start + 1, min(start + _LONGEST_PART[lang], len(tokens)) + 1)
        }
        keys = pa.chunked_array(
            [chunk for column in _KEYS[lang] for chunk in self._table[column].chunks], pa.string()
        )
        wanted = pa.array(map(search_key, spans.values()), pa.string())
        known = set(keys.filter(pc.is_in(keys, wanted)).to_pylist())
        reached = 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            part = spans[start, end]
            if start >= reached and part[:1].isalnum() and search_key(part) in known:
                yield part
                reached = end


def _checked(text: str, lang: Lang) -> str:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise KoviError(f"a lookup takes at most {MAX_QUERY_CHARACTERS:,} characters")
    return normalize(text, lang)


def _pooled(matches: pa.Table, lang: Lang) -> list[Translation]:
    """Rows that read the same (먹 and 먹 다, or ăn and ăn with a full stop) count as one."""
    target = "vi" if lang == "ko" else "ko"
    order = [("count", "descending"), (f"lex_{target}", "descending")]
    rows = matches.sort_by(order).to_pylist()
    total = sum({row[lang]: row[f"{lang}_count"] for row in rows}.values())
    alike = defaultdict(list)
    for row in rows:
        if row[f"{target}_key"].strip("-"):
            alike[row[f"{target}_key"]].append(row)
    pooled = [
        Translation(
            group[0][f"{target}_text"], sum(row["count"] for row in group) / total, group[0]["ko"]
        )
        for group in alike.values()
    ]
    return _without_strays(sorted(pooled, key=lambda translation: -translation.probability))


def _without_strays(ranked: list[Translation]) -> list[Translation]:
    """Below 학생, drop -는 학생: it only adds the ending of the word that stood before."""
    better: set[str] = set()
    kept = []
    for translation in ranked:
        first, _, rest = translation.text.partition(" ")
        if not (first.startswith("-") and rest in better):
            kept.append(translation)
        better.add(translation.text)
    return kept
