"""Vietnamese words and parts of speech from pyvi's two CRF models.

The models are called directly, with only the features that are true. The labels are pyvi's own,
several times sooner, without its two-second import or the temporary files that break on a fork.
"""

import pickle
import re
import string
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import pycrfsuite

from kovi.text.normalize import tone_on_second_vowel
from kovi.text.tokens import Token

_MODELS = files("pyvi") / "models"
# pyvi's syllables, with bounds on the runs that would make a long word take quadratic time.
_SYLLABLE = re.compile(
    r"[A-ZĐ]{1,64}\.|(?:Tp|Mrs?|Ms|Dr|ThS)\.|==>|->|\.\.\.|>>"
    r"|\w{1,32}://\S+|[a-zA-Z0-9_.+-]{1,64}@(?:[a-zA-Z0-9-]+\.)+[a-zA-Z0-9-]+"
    r"|\d+(?:[.,_]\d+)+|[^\w\s]|\w+"
)
_PUNCTUATION = {*string.punctuation, "…", "”", "“", "’", "..."}

_TESTS = {
    "word.istitle()": str.istitle,
    "word.isupper()": str.isupper,
    "word.isdigit()": str.isdigit,
    "word[:1].isdigit()": lambda word: word[:1].isdigit(),
    "word[:3].isupper()": lambda word: word[:3].isupper(),
    "word.isfiltered": _PUNCTUATION.__contains__,
}


class _Record:
    """Stands in for every class in pyvi's pickles, so that reading them runs none of their code."""

    def __init__(self, *_: object) -> None: ...

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.state = state


class _RecordReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # Old pickles spell bytes as a call to `encode`.
        return str.encode if (module, name) == ("_codecs", "encode") else _Record


class _Crf:
    """A tagger whose features describe the words within `reach` of each position."""

    def __init__(self, name: str, reach: int) -> None:
        with (_MODELS / name).open("rb") as stream:
            record = _RecordReader(stream).load()
        # The tagger reads these bytes in place, so they must outlive it.
        self._model = record.state["modelfile"].state["__FILE_RESOURCE_DATA__"]
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)
        self._reach = reach

    def features(self, words: Sequence[str]) -> list[list[bytes]]:
        described = [_describe(word) for word in words]
        rows = [[b"bias", *word[0]] for word in described]
        for distance in range(1, self._reach + 1):
            for row, later in zip(rows, described[distance:], strict=False):
                row += later[distance]
            for row, earlier in zip(rows[distance:], described, strict=False):
                row += earlier[-distance]
        return rows

    def tag(self, features: list[list[bytes]]) -> list[str]:
        return self._tagger.tag(features)


@lru_cache(maxsize=1 << 16)
def _describe(word: str) -> list[list[bytes]]:
    """A word's features, indexed by its offset from the word being tagged.

    A model ignores the features that it was not trained with, so one list serves both.
    """
    true = [f"word.lower():{word.lower()}", *(name for name, test in _TESTS.items() if test(word))]
    return [
        [(offset + feature).encode() for feature in true]
        for offset in ("", "+1:", "+2:", "-2:", "-1:")
    ]


@cache
def _segmenter() -> tuple[_Crf, frozenset[str]]:
    compounds = (_MODELS / "words.txt").read_text(encoding="utf-8").split("\n")
    return _Crf("pyvi3.pkl", reach=1), frozenset(compounds)


@cache
def _pos_tagger() -> _Crf:
    return _Crf("pyvipos3.pkl", reach=2)


def words(line: str, with_pos: bool = True) -> list[Token]:
    """The words of a normalised line. The syllables of one word keep their spaces."""
    # pyvi's word list knows hoà_bình but not hòa_bình.
    respelt = tone_on_second_vowel(line)
    spans = _word_spans(respelt)
    if with_pos and spans:
        tags = _tags([respelt[start:end].replace(" ", "_") for start, end in spans])
    else:
        tags = [""] * len(spans)
    return [
        Token(line[start:end], tag, start == 0 or line[start - 1] == " ", start, end)
        for (start, end), tag in zip(spans, tags, strict=True)
    ]


def _word_spans(line: str) -> list[tuple[int, int]]:
    matches = list(_SYLLABLE.finditer(line))
    if not matches:
        return []
    crf, compounds = _segmenter()
    syllables = [match[0] for match in matches]
    features = crf.features(syllables)
    lower = [syllable.lower() for syllable in syllables]
    for index, (first, second) in enumerate(pairwise(lower)):
        pair = f"{first} {second}"
        if pair in compounds:
            features[index].append(b"+1:word.bi_gram()")
            features[index + 1].append(b"-1:word.bi_gram()")
        if index + 2 < len(lower) and f"{pair} {lower[index + 2]}" in compounds:
            features[index].append(b"+2:word.tri_gram()")
            features[index + 2].append(b"-2:word.tri_gram()")

    spans = [matches[0].span()]
    for index, label in enumerate(crf.tag(features)[1:], start=1):
        if label == "I_W" and _may_join(syllables[index - 1], syllables[index]):
            spans[-1] = (spans[-1][0], matches[index].end())
        else:
            spans.append(matches[index].span())
    return spans


def _may_join(first: str, second: str) -> bool:
    if any(part in string.punctuation or part[0].isdigit() for part in (first, second)):
        return False
    return first[0].istitle() or not second[0].istitle()


def _tags(segmented: list[str]) -> list[str]:
    features = _pos_tagger().features(segmented)
    features[0].append(b"BOS")
    features[-1].append(b"EOS")
    return _pos_tagger().tag(features)


def restore(tokens: Sequence[Token]) -> str:
    return "".join(" " * token.space + token.form for token in tokens).lstrip(" ")
