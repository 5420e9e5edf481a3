"""What kovi's cleaning and alignment are compared with: OpusFilter, Gale-Church and LaBSE."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import peers
from corpus_trials import Document, f1
from sklearn.preprocessing import normalize

from kovi.bitext.alignment import read_document
from kovi.bitext.pair import Pair
from kovi.config.phrases import DEFAULT_ENCODER
from kovi.files import atomic, read_lines
from kovi.phrases.encoder import Encoder

Beads = set[tuple[str, str]]

_OPUSFILTER = [
    {"LengthFilter": {"unit": "word", "min_length": 1, "max_length": 150}},
    {"LengthRatioFilter": {"unit": "char", "threshold": 3}},
    {"CharacterScoreFilter": {"scripts": ["Hangul", "Latin"], "thresholds": [0.5, 0.9]}},
    {"NonZeroNumeralsFilter": {"threshold": 0.5}},
    {"RepetitionFilter": {}},
    {"LangidFilter": {"languages": ["ko", "vi"], "thresholds": [0, 0]}},
]
# NLTK's aligner, told the ratio of Vietnamese characters to Korean ones.
_GALE_CHURCH = """
import json, sys
from nltk.translate.gale_church import LanguageIndependent, align_blocks
class Fitted(LanguageIndependent):
    AVERAGE_CHARACTERS = 2.1
print(json.dumps([align_blocks(ko, vi, Fitted) for ko, vi in json.load(open(sys.argv[1]))]))
"""


def opusfilter_command(pairs: list, folder: Path, jobs: int) -> list[object]:
    for side, name in enumerate(["ko", "vi"]):
        peers.write_lines(folder / name, [pair[side] for pair in pairs])
    parameters = {"inputs": ["ko", "vi"], "outputs": ["kept.ko", "kept.vi"], "filters": _OPUSFILTER}
    config = {
        "common": {"output_directory": str(folder), "default_n_jobs": jobs},
        "steps": [{"type": "filter", "parameters": parameters}],
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    return [peers.program("opusfilter", "opusfilter"), "--overwrite", folder / "config.yaml"]


def opusfilter_drops(pairs: list[Pair]) -> set[int]:
    with TemporaryDirectory() as folder:
        peers.run(*opusfilter_command(pairs, Path(folder), jobs=1))
        sides = (read_lines(Path(folder, name)) for name in ["kept.ko", "kept.vi"])
        kept = set(zip(*sides, strict=True))
    return {pair.line for pair in pairs if pair[:2] not in kept}


def _sentences(document: Document) -> tuple[list[str], list[str]]:
    """Every aligner is given kovi's sentences."""
    return read_document(document.ko, "ko").sentences, read_document(document.vi, "vi").sentences


def gale_church(documents: list[Document]) -> list[Beads]:
    split = [*map(_sentences, documents)]
    with TemporaryDirectory() as folder:
        lengths = Path(folder, "lengths.json")
        lengths.write_text(json.dumps([[[*map(len, side)] for side in sides] for sides in split]))
        python = peers.program("opusfilter", "python")
        alignments = json.loads(peers.run(python, "-c", _GALE_CHURCH, lengths))
    return [
        {
            (
                " ".join(ko[other] for other, same in sorted(links) if same == column),
                " ".join(vi[other] for same, other in sorted(links) if same == row),
            )
            for row, column in links
        }
        for (ko, vi), links in zip(split, alignments, strict=True)
    ]


class _StoredEncoder(Encoder):
    """Keeps its embeddings on disk between runs."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._path = peers.CACHE / "embeddings" / f"{name.replace('/', '-')}.npz"
        stored = np.load(self._path) if self._path.exists() else {"texts": [], "vectors": []}
        self._known = dict(zip(map(str, stored["texts"]), stored["vectors"], strict=True))

    def encode(self, texts):
        if new := [text for text in texts if text not in self._known]:
            self._known.update(zip(new, super().encode(new), strict=True))
            with atomic(self._path) as temporary:
                np.savez(temporary, texts=[*self._known], vectors=[*self._known.values()])
        return np.array([self._known[text] for text in texts])


stored_encoder = cache(_StoredEncoder)


def labse_drops(pairs: list[Pair], labels: list[str | None]) -> set[int]:
    """The cosine at the best threshold for these very pairs, with a perfect language check."""
    foreign = {line for line, label in enumerate(labels) if label in ("language", "copy")}
    noise = {line for line, label in enumerate(labels) if label}
    ko, vi, _, lines, _ = zip(*(pair for pair in pairs if pair.line not in foreign), strict=True)
    cosines = stored_encoder(DEFAULT_ENCODER).similarity(ko, vi)
    choices = (foreign | set(np.compress(cosines < limit, lines).tolist()) for limit in cosines)
    return max(choices, key=lambda dropped: f1(dropped, noise))


def labse_beads(documents: list[Document]) -> list[Beads]:
    """Dynamic programming on the cosine, at the best threshold for these very documents."""
    sides = [*map(_sentences, documents)]
    choices = ([_labse_path(ko, vi, limit / 10) for ko, vi in sides] for limit in range(3, 8))
    gold = set().union(*(document.gold for document in documents))
    return max(choices, key=lambda beads: f1(set().union(*beads), gold))


def _labse_path(ko: list[str], vi: list[str], threshold: float) -> Beads:
    """Beads are 1-1, 1-2 or 2-1, and two sentences have the sum of their vectors."""
    ko_vectors, vi_vectors = (
        {1: vectors, 2: normalize(vectors + np.roll(vectors, -1, axis=0))}
        for vectors in map(stored_encoder(DEFAULT_ENCODER).encode, (ko, vi))
    )
    gains = {
        (height, width): ko_vectors[height] @ vi_vectors[width].T - threshold
        for height, width in [(1, 1), (1, 2), (2, 1)]
    }
    best = {}
    for row, column in np.ndindex(len(ko) + 1, len(vi) + 1):
        choices = [best.get(cell, (0, ())) for cell in [(row - 1, column), (row, column - 1)]]
        for (height, width), gain in gains.items():
            if (start := (row - height, column - width)) in best:
                bead = " ".join(ko[start[0] : row]), " ".join(vi[start[1] : column])
                choices.append((best[start][0] + gain[start], (*best[start][1], bead)))
        best[row, column] = max(choices)
    return set(best[row, column][1])
