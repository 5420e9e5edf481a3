"""Sources to a cleaned and split corpus, its analyses and its subword models."""

import shutil
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from kovi.bitext.corpus import build_corpus
from kovi.bitext.sources import input_files
from kovi.config.experiment import Experiment
from kovi.config.names import LANGS, Lang, Variant
from kovi.config.system import SubwordSettings
from kovi.console import notice, print_table, progress_bar
from kovi.encoding.analysed import AnalysedSplit, Chunk, write_analysed
from kovi.encoding.marks import INNER_SPACE, SPACE
from kovi.encoding.subwords import Subwords
from kovi.files import atomic, file_hash, fingerprint
from kovi.pipeline.layout import Layout, corpus_settings, exclusive, new_stage, stage_record
from kovi.text.analysis import analyze_lines
from kovi.text.parallel import map_chunks
from kovi.text.senses import BUNDLED_SENSES
from kovi.translation.folder import SENSES

SPLITS = ("train", "dev", "test")


def prepare(experiment: Experiment) -> None:
    """Do whatever the experiment's systems need and earlier runs have not done."""
    layout = Layout(experiment)
    systems = experiment.systems()
    analyses = {
        layout.analysis(lang, system.variant): (lang, system.variant)
        for lang in LANGS
        for system in systems
    }
    with exclusive(layout.corpus.parent):
        _build_corpus(experiment, layout.corpus)
        for folder, (lang, variant) in analyses.items():
            _analyse(layout.corpus, folder, lang, variant, experiment.senses or BUNDLED_SENSES)
        for system in systems:
            for lang in () if system.training.init_from else LANGS:
                _train_subwords(
                    layout.subwords(lang, system.variant, system.subwords), system.subwords
                )
    header = ["side", "split", "sentences", "words", "tokens", "vocabulary"]
    print_table(
        "Corpus", header, [_sizes(folder, split) for folder in analyses for split in SPLITS]
    )


def _build_corpus(experiment: Experiment, folder: Path) -> None:
    corpus, settings = experiment.corpus, corpus_settings(experiment)
    sources = [*corpus.train, *filter(None, [corpus.dev]), *corpus.given_tests.values()]
    key = fingerprint(settings, [[file_hash(f) for f in input_files(s)] for s in sources])
    if stage_record(folder).get("fingerprint") != key:
        with new_stage(folder, fingerprint=key, settings=settings) as new:
            build_corpus(
                corpus.train, corpus.dev, corpus.given_tests, corpus.cleaning, corpus.seed, new
            )


def _analyse(corpus: Path, folder: Path, lang: Lang, variant: Variant, sense_model: Path) -> None:
    is_baseline = lang == "ko" and not variant.has_morphemes
    has_senses = lang == "ko" and variant.has_morphemes
    corpus_key = stage_record(corpus)["fingerprint"]
    key = fingerprint(corpus_key, has_senses and file_hash(sense_model))
    if stage_record(folder).get("fingerprint") == key:
        return
    notice(f"Analysing {folder.name}")
    fullest = Variant.BASELINE if is_baseline else Variant.MORP_WSD_POS
    analyse = partial(_analyse_chunk, lang, fullest, sense_model)

    def analysed(split: str) -> Iterator[Chunk]:
        table = pq.ParquetFile(corpus / f"{split}.parquet")
        parts = table.iter_batches(columns=[lang, "ko_analysis"])
        rows = (row for part in parts for row in zip(*part.to_pydict().values(), strict=True))
        with progress_bar() as bar:
            task = bar.add_task(split, total=table.metadata.num_rows)
            for chunk in map_chunks(analyse, rows):
                bar.advance(task, len(chunk.lengths))
                yield chunk

    with new_stage(folder, fingerprint=key, corpus=corpus_key) as new:
        write_analysed(new, ((split, analysed(split)) for split in SPLITS))
        if has_senses:
            shutil.copyfile(sense_model, new / SENSES)


def _analyse_chunk(
    lang: Lang, variant: Variant, sense_model: Path, rows: list[tuple[str, str]]
) -> Chunk:
    lines, given = zip(*rows, strict=True)
    return Chunk.of(analyze_lines(lines, lang, variant, sense_model, given))


def _train_subwords(path: Path, settings: SubwordSettings) -> None:
    if path.exists():
        return
    counts: Counter[str] = Counter()
    for token, count in AnalysedSplit(path.parent, "train").counts():
        counts[token.text] += count
    subwords = Subwords.train(counts.items(), settings)
    if len(subwords) < settings.vocab_size:
        notice(f"{path.parent.name} yields {len(subwords):,} subwords, not {settings.vocab_size:,}")
    with atomic(path) as temporary:
        temporary.write_bytes(subwords.model)


def _sizes(folder: Path, split: str) -> list[object]:
    """Words are delimited by spaces. The vocabulary counts distinct forms, sense by sense."""
    text = AnalysedSplit(folder, split)
    words, vocabulary = 0, set()
    for token, count in text.counts():
        words += count * (token.text.startswith(SPACE) + token.text.count(INNER_SPACE))
        vocabulary.add((token.text[1:], token.sense))
    return [folder.name, split, len(text), words, text.token_count, len(vocabulary)]
