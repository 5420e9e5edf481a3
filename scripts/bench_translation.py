"""Translation speed beside OpenNMT-py and CTranslate2. Run it on an idle machine.

DIR holds train.tsv and test.tsv. Each system is a whole process that turns raw lines into raw
lines. BLEU is taken on the test set, which opens the input. With trained models this takes about
five minutes; models that are missing are trained first. docs/performance.md has the figures.
"""

import argparse
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import peers

from kovi.config.experiment import load_experiment
from kovi.config.names import Direction
from kovi.files import bundled, read_lines
from kovi.translation.engines import prefer_avx512
from kovi.translation.folder import ModelFolder
from kovi.translation.lookup import find_models

CONFIG = bundled("configs") / "krdict.yaml"
KOVI = [sys.executable, "-m", "kovi"]
PEER_BEAM = 5
PYTHON_API = """
import sys, kovi
model, source, output = sys.argv[1:]
lines = kovi.Translator.load(model).translate(open(source, encoding="utf-8").read().splitlines())
print(*lines, sep="\\n", file=open(output, "w", encoding="utf-8"))
"""
# As its manual advises for throughput: one batch to a core, sorted by length.
CTRANSLATE2 = """
import os, sys, ctranslate2, sentencepiece
folder, beam, source, output = sys.argv[1:]
src, tgt = (sentencepiece.SentencePieceProcessor(f"{folder}/{s}.model") for s in ("src", "tgt"))
cores = len(os.sched_getaffinity(0))
model = ctranslate2.Translator(f"{folder}/int8", inter_threads=cores, intra_threads=1)
pieces = src.encode(open(source, encoding="utf-8").read().splitlines(), out_type=str)
found = model.translate_batch(pieces, beam_size=int(beam), max_batch_size=64)
lines = [tgt.decode_pieces(one.hypotheses[0]) for one in found]
print(*lines, sep="\\n", file=open(output, "w", encoding="utf-8"))
"""


class Race:
    """One input, and each system's beam, seconds and BLEU on it."""

    def __init__(self, data: Path, direction: Direction, count: int, scratch: Path) -> None:
        test = peers.read_pairs(data / "test.tsv")
        tested, self._references = test[direction.source][:count], test[direction.target][:count]
        others = sorted({*peers.read_pairs(data / "train.tsv")[direction.source]} - {*tested})
        self.lines = tested + Random(0).sample(others, count - len(tested))
        self.source, self.output, self._target = scratch / "in", scratch / "out", direction.target
        self.results: dict[str, float] = {}
        peers.write_lines(self.source, self.lines)

    def run(self, name: str, beam: int, translate: Callable[[], list[str]]) -> None:
        started = time.perf_counter()
        lines = translate()
        seconds = time.perf_counter() - started
        if len(lines) != len(self.lines):
            sys.exit(f"{name} gave {len(lines)} lines for {len(self.lines)}")
        bleu = peers.bleu(lines[: len(self._references)], self._references, self._target)
        print(f"{name}: beam {beam}, {seconds:.1f} s, BLEU {bleu:.2f}", file=sys.stderr)
        self.results |= {f"{name}_beam": beam, f"{name}_seconds": seconds, f"{name}_bleu": bleu}

    def run_command(self, name: str, beam: int, *command: object) -> None:
        """The command is given the names of its input and output."""

        def translate() -> list[str]:
            peers.run(*command, self.source, *["-o"] * ("translate" in command), self.output)
            return list(read_lines(self.output))

        self.run(name, beam, translate)

    def ratio(self, peer: str, kovi: str = "kovi") -> float:
        return self.results[f"{peer}_seconds"] / self.results[f"{kovi}_seconds"]


def median_seconds(*command: object) -> float:
    def once() -> float:
        started = time.perf_counter()
        peers.run(*command)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(3))


def race_kovi(race: Race, model: ModelFolder) -> None:
    command, beam = [*KOVI, "translate", "--model", model.path], model.system.decoding.beam_size
    api = [sys.executable, "-c", PYTHON_API, model.path]
    one = race.source.with_name("one")
    peers.write_lines(one, race.lines[:1])
    race.results |= {
        "help_seconds": median_seconds(*KOVI, "--help"),
        "cold_start_seconds": median_seconds(*command, one),
        "api_cold_start_seconds": median_seconds(*api, one, race.output),
        "kovi_training_seconds": model.manifest["training"]["seconds"],
    }
    race.run_command("kovi", beam, *command)
    race.run_command("kovi_api", beam, *api)
    for other in sorted({1, PEER_BEAM} - {beam}):
        race.run_command(f"kovi_beam{other}", other, *command, f"--beam-size={other}")


def race_peers(race: Race, peer: peers.OpenNmtModel) -> None:
    if not peer.checkpoint.exists():
        peer.train()
    converter = peers.program("opennmt", "ct2-opennmt-py-converter")
    paths = ["--model_path", peer.checkpoint, "--output_dir", peer.folder / "int8"]
    peers.run(converter, *paths, "--quantization=int8", "--unsafe_deserialization", "--force")
    race.results["opennmt_training_seconds"] = float((peer.folder / "seconds").read_text())
    race.run("opennmt", PEER_BEAM, partial(peer.translate, race.lines, PEER_BEAM))

    converted = [sys.executable, "-c", CTRANSLATE2, peer.folder]
    beam = int(race.results["kovi_beam"])
    race.run_command("ctranslate2", PEER_BEAM, *converted, PEER_BEAM)
    race.run_command("ctranslate2_at_kovis_beam", beam, *converted, beam)
    widest = "kovi" if beam == PEER_BEAM else f"kovi_beam{PEER_BEAM}"
    race.results |= {
        "over_opennmt": race.ratio("opennmt"),
        "over_ctranslate2": race.ratio("ctranslate2"),
        "api_over_opennmt": race.ratio("opennmt", "kovi_api"),
        "api_over_ctranslate2": race.ratio("ctranslate2", "kovi_api"),
        "over_opennmt_at_beam5": race.ratio("opennmt", widest),
        "over_ctranslate2_at_beam5": race.ratio("ctranslate2", widest),
        "over_ctranslate2_at_kovis_beam": race.ratio("ctranslate2_at_kovis_beam"),
    }
    # kovi turns this on for itself, and a user of CTranslate2 could too.
    prefer_avx512()
    if "CT2_FORCE_CPU_ISA" in os.environ:
        race.run_command("ctranslate2_avx512", PEER_BEAM, *converted, PEER_BEAM)
        race.results["over_ctranslate2_avx512"] = race.ratio("ctranslate2_avx512")


def unfairness(results: dict[str, float]) -> str:
    if results["kovi_bleu"] < max(results["opennmt_bleu"], results["ctranslate2_bleu"]):
        return "kovi's BLEU is lower than the peer's"
    if results["kovi_training_seconds"] > results["opennmt_training_seconds"]:
        return "kovi's model was trained for longer than the peer's"
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--model", type=Path, help="a run or model; by default that of krdict.yaml")
    parser.add_argument("--direction", type=Direction, choices=Direction, default=Direction.KO_VI)
    parser.add_argument("--lines", type=int, default=10_000)
    parser.add_argument("--kovi-only", action="store_true", help="leave out the peers")
    parser.add_argument("--json", action="store_true", help="print the results as one JSON line")
    arguments = parser.parse_args()
    data, direction = arguments.data.resolve(), arguments.direction

    run = arguments.model or load_experiment(CONFIG).output
    if not arguments.model and not any(run.glob(f"models/*.{direction}")):
        peers.run(*KOVI, "run", CONFIG, f"--set=data={data}")
    model = ModelFolder.open(find_models(run, direction.target)[direction.target])
    with TemporaryDirectory() as scratch:
        race = Race(data, direction, arguments.lines, Path(scratch))
        race_kovi(race, model)
        if not arguments.kovi_only:
            race_peers(race, peers.OpenNmtModel(data, direction.source, direction.target))
    results = {name: round(value, 2) for name, value in race.results.items()}
    table = "\n".join(f"{name}: {value}" for name, value in results.items())
    print(json.dumps(results) if arguments.json else table)
    if not arguments.kovi_only and (reason := unfairness(race.results)):
        sys.exit(f"These ratios do not count: {reason}.")


if __name__ == "__main__":
    main()
