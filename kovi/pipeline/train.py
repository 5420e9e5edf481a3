"""A prepared corpus to model folders. Nothing here imports an analyser."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq
import torch

from kovi.config.experiment import Experiment
from kovi.config.system import System
from kovi.console import notice, progress_bar
from kovi.encoding.analysed import AnalysedSplit
from kovi.encoding.subwords import Subwords
from kovi.encoding.vocabulary import Side, Vocabulary
from kovi.errors import KoviError
from kovi.files import file_hash, fingerprint, read_manifest, write_json
from kovi.nn.architectures import build_network
from kovi.nn.network import Network
from kovi.pipeline.layout import Layout, exclusive, require_corpus, stage_record
from kovi.training import checkpoints
from kovi.training.batches import Batcher, SideEncoder
from kovi.training.trainer import Trainer, TrainingData
from kovi.training.workers import Workers, find_workers, process_group
from kovi.translation.folder import SENSES, WEIGHTS, ModelFolder, save_model

SIDES: tuple[Side, Side] = ("source", "target")
Vocabularies = tuple[Vocabulary, Vocabulary]


def train(experiment: Experiment, systems: Sequence[System]) -> None:
    """Train those of `systems` that have no model yet, each from where it stopped."""
    layout = Layout(experiment)
    require_corpus(experiment)
    runs = [Run(layout, system) for system in {s.model_name: s for s in systems}.values()]
    waiting = [run for run in runs if not run.is_done()]
    with process_group():
        if find_workers(experiment.training).leads:
            notice(f"Training {len(waiting)} of {len(runs)} models")
        started = time.monotonic()
        for done, run in enumerate(waiting):
            title = f"[{done + 1}/{len(waiting)}] {run.system.model_name}"
            if done:
                left = (time.monotonic() - started) / done * (len(waiting) - done)
                title += f" (about {timedelta(seconds=round(left))} left in all)"
            run.train(title)


class Started(NamedTuple):
    system: System
    """As it is trained: fine-tuning takes the shape and subwords of the model it starts from."""
    vocabularies: Vocabularies
    trainer: Trainer


class Run(NamedTuple):
    """The training of one system."""

    layout: Layout
    system: System

    def _analysis(self, side: Side) -> Path:
        return self.layout.analysis(getattr(self.system.direction, side), self.system.variant)

    def _subwords(self, side: Side) -> Path:
        lang = getattr(self.system.direction, side)
        return self.layout.subwords(lang, self.system.variant, self.system.subwords)

    def fingerprint(self) -> str:
        """Everything that shapes the weights. How to decode, and where and when to save, do not."""
        system, parent = self.system, self.system.training.init_from
        corpus = stage_record(self.layout.corpus).get("content")
        records = [stage_record(self._analysis(side)) for side in SIDES]
        has_subwords = parent or all(self._subwords(side).exists() for side in SIDES)
        if not has_subwords or any(record.get("corpus") != corpus for record in records):
            raise KoviError(f"the corpus is not prepared for {system.name}; run `kovi prepare`")
        ignored = {
            "decoding": True,
            "grid": True,
            "training": {"checkpoint_minutes", "device", "precision", "init_from"},
        }
        return fingerprint(
            system.model_dump(mode="json", exclude=ignored),  # type: ignore[arg-type]
            [record["fingerprint"] for record in records],
            parent and file_hash(ModelFolder.open(parent).path / WEIGHTS),
        )

    def is_done(self) -> bool:
        """Refuses to go on if the folders hold a model that was trained otherwise."""
        model, key = self.layout.model(self.system), self.fingerprint()
        claim = self.layout.checkpoints(self.system) / "run.json"
        if model.exists():
            place, found = model, ModelFolder.open(model).manifest["fingerprint"]
        elif checkpoints.Checkpoints(claim.parent).last.exists():
            record = read_manifest(claim, "checkpoint", checkpoints.FORMAT)
            place, found = claim.parent, record["fingerprint"]
        else:
            return False
        if found != key:
            raise KoviError(
                f"{place} was trained on other data or settings; "
                "move it away, or choose another folder with --set output=DIR"
            )
        return model.exists()

    def train(self, title: str) -> None:
        workers = find_workers(self.system.training)
        folder = self.layout.checkpoints(self.system)
        with exclusive(folder) if workers.leads else nullcontext():
            if workers.leads:
                claim = {"format": checkpoints.FORMAT, "fingerprint": self.fingerprint()}
                write_json(folder / "run.json", claim)
            started = self.start(workers)
            if workers.leads:
                step = started.trainer.state.step
                notice(
                    f"{title} on {workers.device.type}" + (f", from step {step:,}" if step else "")
                )
                with progress_bar() as bar:
                    task = bar.add_task(self.system.name, total=1)
                    reason = started.trainer.run(lambda spent: bar.update(task, completed=spent))
                self._save(started, reason)
            else:
                started.trainer.run(lambda _: None)
        workers.wait_for_all()

    def start(self, workers: Workers) -> Started:
        system, vocabularies, network = self._starting_point()
        data = self._data(system, vocabularies)
        saved = checkpoints.Checkpoints(self.layout.checkpoints(system))
        trainer = Trainer(network, data, system.training, system.seed, saved, workers)
        return Started(system, vocabularies, trainer)

    def _starting_point(self) -> tuple[System, Vocabularies, Network]:
        system = self.system
        if not system.training.init_from:
            source, target = map(self._new_vocabulary, SIDES)
            torch.manual_seed(system.seed)
            return system, (source, target), build_network(system.model, source.sizes, target.sizes)
        parent = ModelFolder.open(system.training.init_from)
        if (parent.system.variant, parent.system.direction) != (system.variant, system.direction):
            raise KoviError(
                f"{parent.path} is a {parent.system.variant} {parent.system.direction} model, "
                f"so it cannot start {system.name}; set variants and directions to match"
            )
        shape = parent.system.model.model_copy(update={"dropout": system.model.dropout})
        cutting = parent.system.subwords.model_dump(include={"algorithm", "vocab_size"})
        subwords = system.subwords.model_copy(update=cutting)
        network = build_network(shape, parent.source.sizes, parent.target.sizes)
        network.load_state_dict(parent.network().state_dict())
        system = system.model_copy(update={"model": shape, "subwords": subwords})
        return system, (parent.source, parent.target), network

    def _new_vocabulary(self, side: Side) -> Vocabulary:
        counts = AnalysedSplit(self._analysis(side), "train").counts()
        return Vocabulary.build(
            Subwords(self._subwords(side).read_bytes()), counts, self.system, side
        )

    def _data(self, system: System, vocabularies: Vocabularies) -> TrainingData:
        def batcher(split: str) -> Batcher:
            source, target = (
                SideEncoder(
                    AnalysedSplit(self._analysis(side), split),
                    vocabulary,
                    system.subwords if split == "train" and system.subwords.samples(side) else None,
                )
                for side, vocabulary in zip(SIDES, vocabularies, strict=True)
            )
            return Batcher(source, target, system.training.batch_tokens)

        weights = pq.ParquetFile(self.layout.corpus / "train.parquet").read(["weight"])["weight"]
        return TrainingData(batcher("train"), weights.to_numpy(), batcher("dev"))

    def _save(self, started: Started, reason: str) -> None:
        system, vocabularies, trainer = started
        state = trainer.state
        summary = {
            "stopped_because": reason,
            "parameters": sum(parameter.numel() for parameter in trainer.network.parameters()),
            "steps": state.step,
            "epochs": trainer.epochs,
            "seconds": state.seconds,
            "curves": state.curves,
        }
        tags_senses = system.variant.has_senses and system.direction.source == "ko"
        save_model(
            self.layout.model(system),
            system,
            vocabularies,
            trainer.network,
            self._analysis("source") / SENSES if tags_senses else None,
            fingerprint=self.fingerprint(),
            training=summary,
        )
        elapsed, rate = timedelta(seconds=round(state.seconds)), state.tokens / state.seconds
        best = min(record["dev_loss"] for record in state.curves)
        notice(
            f"  Stopped because {reason}: {state.step:,} steps, {trainer.epochs:.1f} epochs, "
            f"{elapsed}, {rate:,.0f} target tokens/s, best dev loss {best:.3f}"
        )
