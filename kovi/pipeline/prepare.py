"""Sources to a cleaned and split corpus, its analyses and its subword models."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from kovi.bitext.corpus import build_corpus
from kovi.bitext.sources import input_files
from kovi.config.experiment import Experiment
from kovi.config.names import SIDES, Direction, Lang, Side, Variant
from kovi.config.system import SubwordSettings, System
from kovi.console import notice, print_table, progress_bar
from kovi.encoding.analysed import AnalysedSplit, Chunk, write_analysed
from kovi.encoding.marks import INNER_SPACE, SPACE
from kovi.encoding.piece_vectors import encode_pieces
from kovi.encoding.subwords import Subwords
from kovi.files import BUNDLED_SENSES, atomic, file_hash, fingerprint
from kovi.phrases.encoder import Encoder
from kovi.pipeline.layout import (
    Layout,
    corpus_settings,
    exclusive,
    new_stage,
    pair_weights,
    stage_record,
)
from kovi.text.analysis import analyze_lines
from kovi.text.parallel import chunks, map_chunks
from kovi.translation.folder import SENSES
from kovi.translation.teaching import with_placeholders

SPLITS = ("train", "dev", "test")
_MASKED = "train.masked.parquet"
_COLUMNS = ["ko", "vi", "ko_analysis"]
Row = tuple[str, str, str]


def prepare(experiment: Experiment) -> None:
    """Do whatever the experiment's systems need and earlier runs have not done."""
    layout = Layout(experiment)
    sides = list(product(experiment.systems(), SIDES))
    analyses = {
        layout.analysis(system, side): (system.direction.language(side), system.variant)
        for system, side in sides
    }
    with exclusive(layout.corpus.parent):
        _build_corpus(experiment, layout.corpus)
        for folder, (lang, variant) in sorted(analyses.items()):
            _analyse(layout.corpus, folder, lang, variant, experiment.senses or BUNDLED_SENSES)
        for system, side in sides:
            if not system.training.init_from:
                _train_subwords(layout.subwords(system, side), system.subwords)
                _encode_pieces(layout, system, side)
    header = ["side", "split", "sentences", "words", "tokens", "vocabulary"]
    print_table(
        "Corpus", header, [_sizes(folder, split) for folder in sorted(analyses) for split in SPLITS]
    )


def _build_corpus(experiment: Experiment, folder: Path) -> None:
    corpus, settings = experiment.used_corpus, corpus_settings(experiment)
    sources = [*corpus.train, *filter(None, [corpus.dev]), *corpus.given_tests.values()]
    key = fingerprint(settings, [[file_hash(f) for f in input_files(s)] for s in sources])
    if stage_record(folder).get("fingerprint") == key:
        return
    record = {"fingerprint": key, "settings": settings}
    with new_stage(folder, record) as new:
        tests = corpus.given_tests
        build_corpus(corpus.train, corpus.dev, tests, corpus.cleaning, corpus.seed, new)
        if corpus.placeholders:
            _write_masked(new, corpus.seed)
        record["content"] = _content_hash(new)


def _content_hash(corpus: Path) -> str:
    """Later stages follow the pairs, so a change that leaves them alone costs no model."""
    digest = hashlib.sha256()
    for direction in Direction:
        digest.update(pair_weights(corpus, direction).data)
    for split in SPLITS:
        for rows in chunks(_rows(_split_file(corpus, split)), 10_000):
            digest.update(json.dumps([split, rows], ensure_ascii=False).encode())
    return digest.hexdigest()[:16]


def _split_file(corpus: Path, split: str) -> Path:
    is_masked = split == "train" and (corpus / _MASKED).exists()
    return corpus / (_MASKED if is_masked else f"{split}.parquet")


def _write_masked(corpus: Path, seed: int) -> None:
    """The training split again, with some spans masked as `kovi translate` masks them."""
    schema = pa.schema(dict.fromkeys(_COLUMNS, pa.string()))
    with pq.ParquetWriter(corpus / _MASKED, schema) as writer:
        for rows in map_chunks(partial(_mask_chunk, seed), _rows(corpus / "train.parquet")):
            writer.write_table(pa.table(list(zip(*rows, strict=True)), schema=schema))


def _mask_chunk(seed: int, rows: list[Row]) -> list[Row]:
    masked = with_placeholders([row[:2] for row in rows], seed)
    # A given analysis fits only the text as it stands.
    return [row if row[2] else (*pair, "") for row, pair in zip(rows, masked, strict=True)]


def _rows(path: Path) -> Iterator[Row]:
    for part in pq.ParquetFile(path).iter_batches(columns=_COLUMNS):
        yield from zip(*(part[name].to_pylist() for name in _COLUMNS), strict=True)


def _analyse(corpus: Path, folder: Path, lang: Lang, variant: Variant, sense_model: Path) -> None:
    is_baseline = lang == "ko" and not variant.has_morphemes
    has_senses = lang == "ko" and variant.has_morphemes
    corpus_key = stage_record(corpus)["content"]
    key = fingerprint(corpus_key, has_senses and file_hash(sense_model))
    if stage_record(folder).get("fingerprint") == key:
        return
    notice(f"Analysing {folder.name}")
    fullest = Variant.BASELINE if is_baseline else Variant.MORP_WSD_POS
    analyse = partial(_analyse_chunk, lang, fullest, sense_model)

    def analysed(split: str) -> Iterator[Chunk]:
        path = _split_file(corpus, split)
        with progress_bar() as bar:
            task = bar.add_task(split, total=pq.read_metadata(path).num_rows)
            for chunk in map_chunks(analyse, _rows(path)):
                bar.advance(task, len(chunk.lengths))
                yield chunk

    with new_stage(folder, {"fingerprint": key, "corpus": corpus_key}) as new:
        write_analysed(new, ((split, analysed(split)) for split in SPLITS))
        if has_senses:
            shutil.copyfile(sense_model, new / SENSES)


def _analyse_chunk(lang: Lang, variant: Variant, sense_model: Path, rows: list[Row]) -> Chunk:
    ko, vi, given = zip(*rows, strict=True)
    return Chunk.of(analyze_lines(ko if lang == "ko" else vi, lang, variant, sense_model, given))


def _train_subwords(path: Path, settings: SubwordSettings) -> None:
    if path.exists():
        return
    counts: Counter[str] = Counter()
    for token, count in AnalysedSplit(path.parent, "train").counts():
        counts[token.text] += count
    subwords = Subwords.train(counts, settings)
    if len(subwords) < settings.vocab_size:
        notice(f"{path.parent.name} yields {len(subwords):,} subwords, not {settings.vocab_size:,}")
    with atomic(path) as temporary:
        temporary.write_bytes(subwords.model)


def _encode_pieces(layout: Layout, system: System, side: Side) -> None:
    path = layout.piece_vectors(system, side)
    if not system.model.embeddings_from or path.exists():
        return
    notice(f"Encoding the subwords of {path.parent.name}")
    subwords = Subwords(layout.subwords(system, side).read_bytes())
    counts = AnalysedSplit(path.parent, "train").counts()
    vectors = encode_pieces(subwords, counts, Encoder(system.model.embeddings_from).encode)
    with atomic(path) as temporary:
        np.save(temporary, vectors)


def _sizes(folder: Path, split: str) -> list[object]:
    """Words are delimited by spaces. The vocabulary counts distinct forms, sense by sense."""
    text = AnalysedSplit(folder, split)
    words, vocabulary = 0, set()
    for token, count in text.counts():
        words += count * (token.text.startswith(SPACE) + token.text.count(INNER_SPACE))
        vocabulary.add((token.text[1:], token.sense))
    return [folder.name, split, len(text), words, text.token_count, len(vocabulary)]
