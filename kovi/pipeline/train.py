"""A prepared corpus to model folders. Nothing here imports an analyser."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import timedelta
from typing import Any, NamedTuple

from kovi.config.experiment import Experiment, validated
from kovi.config.names import SIDES
from kovi.config.system import System
from kovi.console import notice, progress_bar
from kovi.encoding.analysed import AnalysedSplit
from kovi.errors import KoviError
from kovi.files import file_hash, fingerprint, read_manifest, write_json
from kovi.pipeline.layout import Layout, exclusive, pair_weights, require_corpus, stage_record
from kovi.pipeline.starting_point import StartingPoint, starting_point
from kovi.training import checkpoints
from kovi.training.batches import Batcher, SideEncoder
from kovi.training.trainer import Trainer, TrainingData
from kovi.training.workers import Workers, find_workers, process_group
from kovi.translation.folder import SENSES, ModelFolder, save_model
from kovi.translation.lookup import find_parent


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


def _shaping(system: System) -> dict[str, Any]:
    """The settings that shape the weights. How to decode, and where and when to save, do not."""
    ignored: Any = {
        "decoding": True,
        "grid": True,
        "training": {"checkpoint_minutes", "device", "precision", "init_from"},
    }
    return system.model_dump(mode="json", exclude=ignored)


class Run(NamedTuple):
    """The training of one system."""

    layout: Layout
    system: System

    def origin(self) -> dict[str, Any]:
        """What a checkpoint or a model records of the data and settings that made it."""
        layout, system = self
        corpus, parent = stage_record(layout.corpus).get("content"), find_parent(system)
        records = [stage_record(layout.analysis(system, side)) for side in SIDES]
        needed = layout.piece_vectors if system.model.embeddings_from else layout.subwords
        has_subwords = parent or all(needed(system, side).exists() for side in SIDES)
        if not has_subwords or any(record.get("corpus") != corpus for record in records):
            raise KoviError(f"the corpus is not prepared for {system.name}; run `kovi prepare`")
        analyses = [record["fingerprint"] for record in records]
        data = fingerprint(analyses, parent and file_hash(parent.weights))
        return {"data": data, "settings": _shaping(system)}

    def is_done(self) -> bool:
        """Refuses to go on if the folders hold a model that was trained otherwise."""
        model, wanted = self.layout.model(self.system), self.origin()
        claim = self.layout.checkpoints(self.system) / "run.json"
        if model.exists():
            place, record = model, ModelFolder.open(model).manifest
        elif checkpoints.Checkpoints(claim.parent).last.exists():
            place, record = claim.parent, read_manifest(claim, "checkpoint", checkpoints.FORMAT)
        else:
            return False
        # Parsed, so that a key which a later kovi adds takes its default on both sides.
        settings = _shaping(validated(System, record.get("settings"), place))
        if {"data": record.get("data"), "settings": settings} != wanted:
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
                write_json(folder / "run.json", {"format": checkpoints.FORMAT, **self.origin()})
            start = starting_point(*self)
            trainer = self.trainer(start, workers)
            if workers.leads:
                step = trainer.state.step
                notice(
                    f"{title} on {workers.device.type}" + (f", from step {step:,}" if step else "")
                )
                with progress_bar() as bar:
                    task = bar.add_task(self.system.name, total=1)
                    reason = trainer.run(lambda spent: bar.update(task, completed=spent))
                self._save(start, trainer, reason)
            else:
                trainer.run(lambda _: None)
        workers.wait_for_all()

    def trainer(self, start: StartingPoint, workers: Workers) -> Trainer:
        system = start.system

        def batcher(split: str) -> Batcher:
            source, target = (
                SideEncoder(
                    AnalysedSplit(self.layout.analysis(system, side), split),
                    vocabulary,
                    system.subwords if split == "train" and system.subwords.samples(side) else None,
                )
                for side, vocabulary in zip(SIDES, start.vocabularies, strict=True)
            )
            return Batcher(source, target, system.training.batch_tokens)

        weights = pair_weights(self.layout.corpus, system.direction)
        data = TrainingData(batcher("train"), weights, batcher("dev"))
        saved = checkpoints.Checkpoints(self.layout.checkpoints(system))
        return Trainer(start.network, data, system.training, system.seed, saved, workers)

    def _save(self, start: StartingPoint, trainer: Trainer, reason: str) -> None:
        system, vocabularies, _ = start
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
            self.layout.analysis(system, "source") / SENSES if tags_senses else None,
            training=summary,
            **self.origin(),
        )
        elapsed, rate = timedelta(seconds=round(state.seconds)), state.tokens / state.seconds
        best = state.curves[-1 - state.validations_since_best]
        notice(
            f"  Stopped because {reason}: {state.step:,} steps, {trainer.epochs:.1f} epochs, "
            f"{elapsed}, {rate:,.0f} target tokens/s. Kept step {best['step']:,}: "
            f"dev loss {best['dev_loss']:.3f}, accuracy {best['dev_accuracy']:.1%}"
        )
