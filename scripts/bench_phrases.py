"""Measure word alignment and phrase tables. DIR holds krdict/{train,dev,test,headwords}.tsv.

python scripts/bench_phrases.py speed --data DIR
python scripts/bench_phrases.py scale --data DIR [--pairs N]
python scripts/bench_phrases.py quality --data DIR [--fast-align PYTHON]
python scripts/bench_phrases.py semantic --data DIR
"""

import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from bench_corpus import recombine, seconds_and_gigabytes
from build_lexicon import read

from kovi.config.phrases import DEFAULT_ENCODER, DEFAULT_TERM_COUNT, DEFAULT_VARIANT
from kovi.console import print_table
from kovi.files import read_lines, write_text
from kovi.phrases import pruning
from kovi.phrases.corpus import Corpus, analyze_corpus
from kovi.phrases.encoder import Encoder
from kovi.phrases.storage import read_table, write_table
from kovi.phrases.table import phrase_pairs, with_text
from kovi.phrases.terms import find_terms

app = typer.Typer(pretty_exceptions_enable=False)
Data = Annotated[Path, typer.Option()]
QUERIES = ["배", "hoạt động kinh tế", "어제 학교에서 밥을 먹었어요."]

# fast_align as SYSTRAN packages it. Prints its CPU seconds, then each pair's merged links.
FAST_ALIGN = """
import sys, time, systran_align
corpus, diagonal = sys.argv[1], sys.argv[2] == "True"
ko, vi = zip(*([side.split() for side in line.split(" ||| ")] for line in open(corpus)))
started, models = time.process_time(), (corpus + ".forward", corpus + ".backward")
systran_align.generate_alignment_probabilities(
    corpus, *models, favor_diagonal=diagonal, optimize_tension=diagonal, variational_bayes=True
)
found = systran_align.Aligner(*models).align_batch(ko, vi)
print(time.process_time() - started)
for pair in found:
    print(*(f"{i}-{j}" for i, j in pair["alignments"]))
"""


def build(corpus: Path, table: Path) -> tuple[float, float]:
    warm_up = table.with_name("one.tsv")  # numba compiles once after installing
    write_text(warm_up, "물\tnước\n")
    seconds_and_gigabytes("phrases", "build", warm_up, "-o", table)
    return seconds_and_gigabytes("phrases", "build", corpus, "-o", table)


@app.command()
def speed(data: Data) -> None:
    with TemporaryDirectory() as scratch:
        table = Path(scratch) / "table"
        rows = [["build", *build(data / "krdict/train.tsv", table)]]
        rows += [
            [f"lookup {text}", *seconds_and_gigabytes("phrases", "lookup", table, text)]
            for text in QUERIES
        ]
    print_table("Whole commands", ["", "seconds", "GB"], rows)


@app.command()
def scale(data: Data, pairs: int = 34_186) -> None:
    """Build from `pairs` joined pairs, by default the corpus's size, and ten times as many."""
    rows = []
    with TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "pairs.tsv"
        for count in (pairs, 10 * pairs):
            recombine(data, count, corpus)
            rows.append([count, *build(corpus, corpus.with_name("table"))])
    title = f"Ten times the corpus takes {rows[1][1] / rows[0][1]:.1f} times as long"
    print_table(title, ["pairs", "seconds", "GB"], rows)


def analysed(data: Path, name: str, every: int = 1) -> Corpus:
    pairs = [line.split("\t") for line in read_lines(data / f"krdict/{name}.tsv")]
    return analyze_corpus(pairs[::every], DEFAULT_VARIANT)


def bare(vietnamese: str) -> str:
    """Without the word that the dictionary puts first to mark a noun."""
    return re.sub("^(?:sự|việc|cái|con) ", "", vietnamese.strip().lower().replace("_", " "))


def dictionary(data: Path) -> dict[str, set[str]]:
    equivalents = defaultdict(set)
    for ko, vi in read(data / "krdict/headwords.tsv"):
        equivalents[ko].update(map(bare, re.split("[,;]", vi)))
    return dict(equivalents)


def agreement(
    pairs: list[tuple[list[str], list[str]]], links: Iterable[str], known: dict[str, set[str]]
) -> list[str]:
    """Precision and recall, on the words that have exactly one dictionary equivalent opposite."""
    right = made = wanted = 0
    for (ko, vi), line in zip(pairs, links, strict=True):
        found = [tuple(map(int, link.split("-"))) for link in line.split()]
        words = list(map(bare, vi))
        for i, token in enumerate(ko):
            form = token.partition("_")[0]
            places = [j for j, word in enumerate(words) if word in known.get(form, ())]
            if len(form) > 1 and len(places) == 1 and ko.count(token) == 1:
                wanted += 1
                made += sum(start == i for start, _ in found)
                right += (i, places[0]) in found
    return [f"{right / made:.1%}", f"{right / wanted:.1%}"]


def compare_aligners(corpus: Corpus, known: dict[str, set[str]], python: Path | None) -> None:
    pairs = list(zip(corpus.ko.lines(), corpus.vi.lines(), strict=True))
    started = time.process_time()
    alignment = corpus.align()
    seconds = time.process_time() - started
    rows = [["kovi", f"{seconds:.1f}", *agreement(pairs, alignment.pharaoh(), known)]]
    pairs = [(ko, vi) for ko, vi in pairs if ko]
    for diagonal in (True, False) if python else ():
        with TemporaryDirectory() as scratch:
            text = Path(scratch) / "corpus"
            write_text(text, "".join(f"{' '.join(ko)} ||| {' '.join(vi)}\n" for ko, vi in pairs))
            command = [python, "-c", FAST_ALIGN, text, str(diagonal)]
            spent, *links = subprocess.check_output(command, text=True).splitlines()
        name = f"fast_align, {'with' if diagonal else 'no'} diagonal prior"
        rows.append([name, f"{float(spent):.1f}", *agreement(pairs, links, known)])
    print_table("Links against the dictionary", ["", "CPU s", "precision", "recall"], rows)


def cost(full, pruned, held_out: list[Corpus]) -> list[object]:
    retained = [f"{pruning.coverage(full, pruned, corpus)[1]:.1%}" for corpus in held_out]
    return [len(pruned), f"{1 - len(pruned) / len(full):.1%}", *retained]


@app.command()
def quality(
    data: Data,
    fast_align: Annotated[Path | None, typer.Option(help="A Python with systran-align.")] = None,
) -> None:
    corpus, *held_out = (analysed(data, name) for name in ("train", "dev", "test"))
    known, full = dictionary(data), phrase_pairs(corpus)
    compare_aligners(corpus, known, fast_align)
    pruned = pruning.prune(full)
    significant = full.filter(full["significance"].to_numpy() > pruning.MIN_SIGNIFICANCE)
    print_table(
        f"{len(full):,} pairs reach {pruning.coverage(full, full, held_out[1])[0]:.1%} of test",
        ["", "pairs", "removed", "dev kept", "test kept"],
        [
            ["significance", *cost(full, significant, held_out)],
            ["default", *cost(full, pruned, held_out)],
        ],
    )
    with TemporaryDirectory() as scratch:
        write_table(with_text(pruned, corpus), corpus.variant, Path(scratch) / "table")
        terms = find_terms(read_table(Path(scratch) / "table"), DEFAULT_TERM_COUNT)
    listed = [bare(vi) in known[ko] for ko, vi in terms if ko in known]
    print(f"{len(terms):,} terms; {len(listed):,} are headwords, of which {mean(listed):.1%} agree")


@app.command()
def semantic(data: Data, every: int = 80, encoder: str = DEFAULT_ENCODER) -> None:
    """On every 80th training pair, since the encoder is slow on a CPU."""
    corpus, held_out = analysed(data, "train", every), [analysed(data, n) for n in ("dev", "test")]
    full, known = phrase_pairs(corpus), dictionary(data)
    table = with_text(pruning.prune(full), corpus)
    cosines = pruning.similarities(table, Encoder(encoder))
    rows = []
    for threshold in (-1, 0.3, 0.4, 0.5, 0.6, 0.7):
        kept = table.filter(cosines >= threshold)
        texts = zip(kept["ko_text"].to_pylist(), kept["vi_text"].to_pylist(), strict=True)
        agree = mean(bare(vi) in known[ko] for ko, vi in texts if ko in known)
        rows.append([threshold, *cost(full, kept, held_out), f"{agree:.1%}"])
    header = ["cosine", "pairs", "removed", "dev kept", "test kept", "in dictionary"]
    print_table(f"{len(full):,} pairs from {corpus.size:,} sentences", header, rows)


if __name__ == "__main__":
    app()
