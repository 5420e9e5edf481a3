"""Trained models to translations of the test sets, tables of scores and the report."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import pyarrow.parquet as pq
import torch

from kovi.config.experiment import Experiment
from kovi.config.names import Direction, Variant
from kovi.config.system import System
from kovi.console import notice, progress_bar
from kovi.encoding.vocabulary import Vocabulary
from kovi.errors import KoviError
from kovi.evaluation.comparison import Benchmark, Comparison, Output
from kovi.evaluation.report import AttentionMap, write_report
from kovi.evaluation.tables import LEGEND, print_comparison, write_tables
from kovi.files import BUNDLED_SENSES, file_hash, fingerprint, write_text
from kovi.pipeline.layout import Layout, exclusive, require_corpus
from kovi.pipeline.train import Run
from kovi.text.analysis import analyze_lines
from kovi.text.parallel import chunks
from kovi.text.tokens import Token
from kovi.translation.engines import TorchEngine
from kovi.translation.folder import ModelFolder
from kovi.translation.model import Model

_CHUNK_LINES = 1000
# An attention map is drawn for a source of about this many characters, so that it can be read.
_MAP_CHARACTERS = {"ko": 25, "vi": 50}


def evaluate(experiment: Experiment) -> None:
    """Score every system on every test set, translating only what has changed."""
    layout, systems = Layout(experiment), experiment.systems()
    require_corpus(experiment)
    for system in systems:
        if not Run(layout, system).is_done():
            raise KoviError(f"{layout.model(system)} is not trained yet; run `kovi train`")

    with exclusive(layout.results):
        comparisons = [
            _compare(layout, _read_test(layout, name, direction), systems)
            for direction in dict.fromkeys(system.direction for system in systems)
            for name in experiment.corpus.test_names
        ]
        for comparison in comparisons:
            print_comparison(comparison)
        print(*filter(None, [LEGEND, experiment.note.strip()]), sep="\n\n", flush=True)
        write_tables(layout.results, comparisons, experiment.note)
        report, senses = layout.results / "report.html", experiment.senses or BUNDLED_SENSES
        attention = _attention_maps(layout, comparisons)
        write_report(report, layout.root.name, experiment.note, comparisons, attention, senses)
    notice(f"The report is {report}; the tables and translations are beside it")


def _read_test(layout: Layout, name: str, direction: Direction) -> Benchmark:
    columns = [direction.source, direction.target, "ko_analysis"]
    table = pq.ParquetFile(layout.corpus / f"{name}.parquet").read(columns)
    return Benchmark(name, direction, *(table[column].to_pylist() for column in columns))


def _compare(layout: Layout, test: Benchmark, systems: Sequence[System]) -> Comparison:
    folder = layout.results / "translations" / test.name
    _write_lines(folder / f"reference.{test.direction.target}.txt", test.references)
    _write_lines(folder / f"reference.{test.direction.source}.txt", test.sources)
    outputs = [
        _output(ModelFolder.open(layout.model(system)), system, test, folder / f"{system.name}.txt")
        for system in systems
        if system.direction == test.direction
    ]
    return Comparison.of(test, outputs)


def _output(model: ModelFolder, system: System, test: Benchmark, path: Path) -> Output:
    """Translate into `path`, unless the stamp beside it vouches for what it holds."""
    stamp = path.with_name(f".{path.stem}.fingerprint")
    weights, decoding = file_hash(model.weights), system.decoding.model_dump()
    inputs = version("kovi"), weights, decoding, test.sources, test.given
    if not (path.exists() and stamp.exists()) or stamp.read_text() != fingerprint(
        inputs, file_hash(path)
    ):
        _write_lines(path, _translate(Model.load(model.path), system, test))
        write_text(stamp, fingerprint(inputs, file_hash(path)))
    lines = path.read_text(encoding="utf-8").split("\n")[:-1]
    return Output(system, lines, model.manifest["training"])


def _translate(model: Model, system: System, test: Benchmark) -> list[str]:
    notice(f"Translating {test.name} with {system.name}")
    sentences = _analyse(model.folder, test, slice(None))
    lines: list[str] = []
    with progress_bar() as bar:
        task = bar.add_task(system.name, total=len(sentences))
        for chunk in chunks(sentences, _CHUNK_LINES):
            lines += [best.text for best, *_ in model.translate(chunk, system.decoding)]
            bar.advance(task, len(chunk))
    return lines


def _analyse(model: ModelFolder, test: Benchmark, lines: slice) -> list[list[Token]]:
    lang, variant = test.direction.source, model.system.variant
    return analyze_lines(test.sources[lines], lang, variant, model.sense_model, test.given[lines])


def _attention_maps(layout: Layout, comparisons: Sequence[Comparison]) -> list[AttentionMap]:
    """One for each direction and variant that has an RNN, on its first test set."""
    firsts: dict[tuple[Direction, Variant], tuple[System, Benchmark]] = {}
    for test, rows in comparisons:
        for system in (row.outputs[0].system for row in rows):
            if ModelFolder.open(layout.model(system)).system.model.architecture == "rnn":
                firsts.setdefault((system.direction, system.variant), (system, test))
    return [_attention_map(layout, system, test) for system, test in firsts.values()]


def _attention_map(layout: Layout, system: System, test: Benchmark) -> AttentionMap:
    model, size = ModelFolder.open(layout.model(system)), _MAP_CHARACTERS[test.direction.source]
    line = min(range(len(test.sources)), key=lambda n: abs(len(test.sources[n]) - size))
    (tokens,) = _analyse(model, test, slice(line, line + 1))
    (source,), network = model.source.encode(tokens), model.network()
    (beam,) = TorchEngine(network).search([source], system.decoding)
    pieces, _ = beam[0]
    with torch.inference_mode():
        _, state = network.cpu().force(torch.tensor(source).long()[None], torch.tensor([pieces]))
    return AttentionMap(
        system,
        _spellings(model.source, source[:, 0]),
        _spellings(model.target, pieces),
        state["attention"][0].tolist(),
    )


def _spellings(vocabulary: Vocabulary, pieces: Iterable[int]) -> list[str]:
    """Each piece without its marks, or its name if it is no text by itself, such as `</s>`."""
    return [
        "".join(token.form for token in vocabulary.decode([piece]))
        or vocabulary.subwords.pieces[piece]
        for piece in pieces
    ]


def _write_lines(path: Path, lines: Sequence[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))
