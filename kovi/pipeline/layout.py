"""Where an experiment keeps its files, and how a finished stage is recognised."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from kovi.config.experiment import Experiment
from kovi.config.names import Direction, Side
from kovi.config.system import System
from kovi.errors import KoviError
from kovi.files import atomic, fingerprint, read_manifest, write_json

FORMAT = 1
_MANIFEST = "stage.json"


class Layout:
    def __init__(self, experiment: Experiment) -> None:
        self.root = experiment.output
        self.corpus = self.root / "prepared" / "corpus"
        self.results = self.root / "results"

    def analysis(self, system: System, side: Side) -> Path:
        """All variants with morphemes are views of one analysis, and all share the Vietnamese."""
        lang = system.direction.language(side)
        unit = "morphemes" if lang == "ko" and system.variant.has_morphemes else "words"
        return self.root / "prepared" / f"{lang}-{unit}"

    def subwords(self, system: System, side: Side) -> Path:
        settings = system.subwords
        return self.analysis(system, side) / f"{settings.algorithm}-{settings.vocab_size}.spm"

    def piece_vectors(self, system: System, side: Side) -> Path:
        encoder = fingerprint(system.model.embeddings_from)
        return self.subwords(system, side).with_suffix(f".{encoder}.npy")

    def checkpoints(self, system: System) -> Path:
        return self.root / "checkpoints" / system.model_name

    def model(self, system: System) -> Path:
        return self.root / "models" / system.model_name


def corpus_settings(experiment: Experiment) -> str:
    """A fingerprint of the config's corpus section, the same wherever the data folder lies."""
    settings = experiment.used_corpus.model_dump(mode="python", exclude_defaults=True)
    return fingerprint(_without_folders(settings))


def require_corpus(experiment: Experiment) -> None:
    if stage_record(Layout(experiment).corpus).get("settings") != corpus_settings(experiment):
        raise KoviError(
            f"{experiment.output} has no corpus prepared with these settings; run `kovi prepare`"
        )


def pair_weights(corpus: Path, direction: Direction) -> NDArray[np.float32]:
    """How often an epoch in this direction shows each training pair."""
    table = pq.ParquetFile(corpus / "train.parquet").read(["weight", "direction"])
    is_used = table["direction"].fill_null(direction).to_numpy() == direction
    return table["weight"].to_numpy() * is_used


def _without_folders(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_folders(item) for item in value]
    return value.name if isinstance(value, Path) else value


def stage_record(folder: Path) -> dict[str, Any]:
    """What a finished stage recorded, its `fingerprint` included; nothing if it has not run."""
    manifest = folder / _MANIFEST
    return read_manifest(manifest, "prepared corpus", FORMAT) if manifest.exists() else {}


@contextmanager
def new_stage(folder: Path, record: dict[str, str]) -> Iterator[Path]:
    """Yield an empty folder. Once it is complete it gets `record` and replaces `folder`."""
    with atomic(folder) as temporary:
        temporary.mkdir()
        yield temporary
        write_json(temporary / _MANIFEST, {"format": FORMAT, **record})


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Refuse to work on a folder that another process is working on."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder.with_name(f".{folder.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise KoviError(f"another kovi is already at work in {folder}") from None
    with lock:
        yield
