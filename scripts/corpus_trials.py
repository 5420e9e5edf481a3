"""Clean parallel text, damaged in known ways, to measure cleaning and alignment on."""

import random
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kovi.bitext.pair import Pair
from kovi.bitext.repair import normalized
from kovi.files import read_lines
from kovi.text.sentences import split_sentences

NOISE = {"neighbour": 0.10, "random": 0.07, "language": 0.05, "copy": 0.03, "cut": 0.05}
REMOVED = 0.08
DOCUMENT_LINES, PARAGRAPH_LINES = 50, 5

# Model-written, at the length of a news sentence.
_OTHER_LANGUAGES = [
    "The council voted on Tuesday to close the old bridge until the repairs have been paid for.",
    "Doctors say that the number of patients has fallen since the new clinic opened in the north.",
    "She told reporters that no decision had been made, and that talks would go on next week.",
    "Le conseil a décidé mardi de fermer le vieux pont jusqu'à la fin des travaux, a dit le maire.",
    "Los médicos dicen que el número de pacientes ha bajado desde que se abrió la nueva clínica.",
    "A prefeitura não disse quando a ponte será reaberta, mas já começou a pagar pelas obras.",
    "Dewan kota memutuskan untuk menutup jembatan lama itu sampai perbaikannya selesai tahun ini.",
    "市議会は火曜日、修理が終わるまで古い橋を閉鎖することを決めたと市長が記者団に語った。",
    "医生表示，自从北部的新诊所开业以来，前来就诊的病人数量已经明显下降。",
    "สภาเมืองมีมติเมื่อวันอังคารให้ปิดสะพานเก่าจนกว่าการซ่อมแซมจะแล้วเสร็จ",
    "Врачи говорят, что после открытия новой клиники на севере число пациентов снизилось.",
]


class Document(NamedTuple):
    ko: str
    vi: str
    gold: set[tuple[str, str]]


def read_pairs(path: Path, limit: int | None = None) -> list[Pair]:
    return [normalized(Pair(*line.split("\t")[:2])) for line in islice(read_lines(path), limit)]


def add_noise(pairs: list[Pair], seed: int) -> tuple[list[Pair], list[str | None]]:
    """The pairs with `NOISE` of them damaged, and how each was."""
    draw = random.Random(seed)
    kinds = [kind for kind, share in NOISE.items() for _ in range(round(share * len(pairs)))]
    labels = draw.sample([*kinds, *[None] * (len(pairs) - len(kinds))], len(pairs))
    noisy = []
    for line, kind in enumerate(labels):
        sides, side = list(pairs[line][:2]), draw.randrange(2)
        if kind == "neighbour":
            sides[1] = pairs[(line + draw.choice([-1, 1])) % len(pairs)].vi
        elif kind == "random":
            sides[1] = pairs[(line + draw.randrange(2, len(pairs) - 1)) % len(pairs)].vi
        elif kind == "language":
            sides[side] = draw.choice(_OTHER_LANGUAGES)
        elif kind == "copy":
            sides[side] = sides[1 - side]
        elif kind == "cut":
            words = sides[side].split()
            sides[side] = " ".join(words[: max(len(words) // 3, 1)])
        noisy.append(Pair(*sides, line=line))
    return noisy, labels


def single_sentences(pairs: list[Pair]) -> list[Pair]:
    """The pairs that end in a stop, and are one sentence on at least one side."""
    return [
        pair
        for pair in pairs
        if all(side.rstrip("\"'”’").endswith(tuple(".?!")) for side in pair[:2])
        and 1 in (len(split_sentences(pair.ko, "ko")), len(split_sentences(pair.vi, "vi")))
    ]


def make_documents(pairs: list[Pair], seed: int) -> list[Document]:
    """Lines run into paragraphs, with `REMOVED` of each side's lines missing."""
    draw = random.Random(seed)
    usable = single_sentences(pairs)  # the true alignment inside the other lines is not known
    documents = []
    for start in range(0, len(usable), DOCUMENT_LINES):
        lines = [
            tuple(side if draw.random() >= REMOVED else "" for side in pair[:2])
            for pair in usable[start : start + DOCUMENT_LINES]
        ]
        ko, vi = (
            "\n\n".join(
                " ".join(side[first : first + PARAGRAPH_LINES])
                for first in range(0, len(side), PARAGRAPH_LINES)
            )
            for side in zip(*lines, strict=True)
        )
        documents.append(Document(ko, vi, set(filter(all, lines))))
    return documents


def f1(found: set, gold: set) -> float:
    return 200 * len(found & gold) / (len(found) + len(gold))
