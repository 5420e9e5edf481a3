"""Learning a `Lexicon` from sentence pairs and a dictionary's headwords.

The constants were tuned to tell the pairs of FLORES-200 dev from their neighbours' translations.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, product

import numpy as np
from scipy import sparse

from kovi.phrases import units
from kovi.phrases.lexicon import Lexicon, Weights
from kovi.phrases.model1 import make_grid, train_model1
from kovi.phrases.sentences import Floats, Ints, Sentences, number
from kovi.text import korean
from kovi.text.tokens import Token

_SUFFIX = re.compile("(?<=..)(?:하다|되다|시키다|스럽다|적)$")
_STEM_CHANGING_ENDINGS = ("어", "었", "ᆫ", "ᆯ", "ᆷ", "ᆸ니다", "ᆫ다")

_ITERATIONS = 5
_MIN_LINKS, _MIN_SHARE, _MIN_LIFT = 0.4, 0.003, 3
_SMOOTHING = 20
# Units overlap, so one rare word would otherwise count several times over.
_MAX_LIFT = 300
_TRUST = 0.8
"""How often, in new text, a word is translated as in the training text."""


def train_lexicon(
    pairs: Sequence[tuple[str, str]], headwords: Sequence[tuple[str, str]]
) -> Lexicon:
    """All text is normalised. A headword's equivalents are separated by commas or semicolons."""
    stems = _stems([ko for ko, _ in headwords])
    entries = [(ko, one.strip()) for ko, vi in headwords for one in re.split("[,;]", vi)]
    ko_lines, vi_lines = zip(*dict.fromkeys([*entries, *pairs]), strict=True)
    compounds = {
        pair
        for _, vi in entries
        for pair in units.syllable_pairs(units.VIETNAMESE_WORD.findall(vi.lower()))
        if pair.replace(" ", "").isalpha()
    }
    ko, ko_units = number(_korean(ko_lines, stems))
    vi, vi_units = number(_vietnamese(vi_lines, compounds))
    is_syllable = np.array([unit.startswith(units.SYLLABLE) for unit in ko_units])[ko.ids]
    is_compound = np.array([" " in unit for unit in vi_units])[vi.ids]
    # Trained together, a stem would explain its sentence and leave its syllables nothing to learn.
    views = [
        (~is_syllable, ~is_compound),
        (~is_syllable, is_compound),
        (is_syllable, ~is_compound),
    ]
    found = [_links(ko.where(ko_kind), vi.where(vi_kind)) for ko_kind, vi_kind in views]
    rows, columns, links = map(np.concatenate, zip(*found, strict=True))

    ko_counts, vi_counts = np.bincount(ko.ids), np.bincount(vi.ids)
    total = (len(ko.ids) + len(vi.ids)) / 2
    lifts = links * total / ((ko_counts[rows] + _SMOOTHING) * (vi_counts[columns] + _SMOOTHING))
    share = links / np.minimum(ko_counts[rows], vi_counts[columns])
    kept = (share > _MIN_SHARE) & (lifts > _MIN_LIFT)
    ko_kept, rows = np.unique(rows[kept], return_inverse=True)
    vi_kept, columns = np.unique(columns[kept], return_inverse=True)
    matrix = sparse.csr_array((lifts[kept], (rows, columns)))
    # What a unit's partners gain, its absence loses: by chance, its ratio averages one.
    ko_unmatched = 1 - _TRUST * np.minimum(matrix @ vi_counts[vi_kept] / total, 1)
    vi_unmatched = 1 - _TRUST * np.minimum(ko_counts[ko_kept] @ matrix / total, 1)

    shared, shared_lifts, ko_shared, vi_shared = zip(*_shared_units(), strict=True)
    learnt = (matrix * _TRUST).minimum(_MAX_LIFT)
    matrix = sparse.block_diag([learnt, sparse.diags_array(np.array(shared_lifts))], "csr")
    weights = Weights(
        matrix.indptr.astype(np.int32),
        matrix.indices.astype(np.int32),
        matrix.data,
        np.append(ko_unmatched, ko_shared),
        np.append(vi_unmatched, vi_shared),
    )
    ko_names = [*(ko_units[unit] for unit in ko_kept), *shared]
    vi_names = [*(vi_units[unit] for unit in vi_kept), *shared]
    return Lexicon(stems, ko_names, vi_names, weights)


def _stems(headwords: Sequence[str]) -> dict[str, str]:
    """Each way that a stem is spelt at the start of a word: 아프, 아파, 아팠 and 아픈 are 아프."""
    stems, predicates = {}, []
    for word in filter(re.compile("[가-힣]+").fullmatch, headwords):
        stem = _SUFFIX.sub("", word)
        if stem == word and word[1:].endswith("다"):
            stem = word[:-1]
            predicates.append(stem)
        stems[stem] = stem
    for stem, ending in product(predicates, _STEM_CHANGING_ENDINGS):
        conjugated = korean.restore([Token(stem, "", True), Token(ending, "", False, fuses=True)])
        if len(stem) > 1:
            stems.setdefault(conjugated[: len(stem)], stem)
    return stems


def _learnt(found: list[str]) -> list[str]:
    return [unit for unit in found if not unit.startswith((units.COPY, units.SOUND))]


def _korean(lines: Sequence[str], stems: dict[str, str]) -> Iterator[list[str]]:
    of_word = cache(lambda word: _learnt(units.korean_units(word, stems)))
    for line in lines:
        yield list(chain.from_iterable(map(of_word, units.KOREAN_WORD.findall(line))))


def _vietnamese(lines: Sequence[str], compounds: set[str]) -> Iterator[list[str]]:
    of_word = cache(lambda word: _learnt(units.vietnamese_units(word)))
    for line in lines:
        words = units.VIETNAMESE_WORD.findall(line.lower())
        pairs = (pair for pair in units.syllable_pairs(words) if pair in compounds)
        yield [*chain.from_iterable(map(of_word, words)), *pairs]


def _links(ko: Sentences, vi: Sentences) -> tuple[Ints, Ints, Floats]:
    """Pairs of units, and how often the two directions agree that they are linked."""
    grid = make_grid(ko, vi)
    ko_counts, vi_counts = train_model1(grid, _ITERATIONS)
    links = np.sqrt(ko_counts.pairs * vi_counts.pairs)
    kept = links > _MIN_LINKS
    return grid.pair_ko[kept], grid.pair_vi[kept], links[kept]


def _shared_units() -> Iterator[tuple[str, float, float, float]]:
    """A unit spelt alike on both sides, its lift, and its ratio alone in Korean and Vietnamese."""
    for bucket in range(units.COPY_BUCKETS):
        yield f"{units.COPY}{bucket}", 30_000.0, 0.4, 0.9
    for length, lift in zip(units.SOUND_LENGTHS, (1_000.0, 10_000.0), strict=True):
        for sounds in product(units.SOUNDS, repeat=length):
            yield units.SOUND + "".join(sounds), lift, 1.0, 0.7
