"""A model folder: all that translating needs, with nothing pickled."""

import shutil
import struct
from dataclasses import dataclass
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kovi.config.experiment import validated
from kovi.config.system import System
from kovi.encoding.vocabulary import Vocabulary
from kovi.errors import KoviError
from kovi.files import BUNDLED_SENSES, atomic, file_hash, read_manifest, write_json

if TYPE_CHECKING:
    from kovi.nn.network import Network

FORMAT = 1
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
SENSES = "senses"
EXPORT = "ctranslate2"

_LIBRARIES = ("kovi", "torch", "sentencepiece", "kiwipiepy", "pyvi", "ctranslate2")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    system: System
    source: Vocabulary
    target: Vocabulary
    manifest: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        manifest = read_manifest(path / MANIFEST, "model folder", FORMAT)
        try:
            for name, size in manifest["files"].items():
                if (path / name).stat().st_size != size:
                    raise KoviError(f"{path / name} is damaged: it should have {size:,} bytes")
                if name != WEIGHTS:  # the largest, and only read by `network`
                    _check_content(path, name, manifest)
            system = validated(System, manifest["system"], path / MANIFEST)
            source, target = Vocabulary.load(path, "source"), Vocabulary.load(path, "target")
        except (KeyError, AttributeError, ValueError, RuntimeError):
            raise KoviError(f"the model folder {path} is damaged") from None
        return cls(path, system, source, target, manifest)

    @property
    def sense_model(self) -> Path:
        return self.path / SENSES if SENSES in self.manifest["files"] else BUNDLED_SENSES

    @property
    def weights(self) -> Path:
        """A bundled model has only its int8 export."""
        return self.path / (WEIGHTS if WEIGHTS in self.manifest["files"] else f"{EXPORT}/model.bin")

    def network(self) -> "Network":
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        from kovi.nn.architectures import build_network

        network = build_network(self.system.model, self.source.sizes, self.target.sizes)
        try:
            if self.weights.name == WEIGHTS:
                _check_content(self.path, WEIGHTS, self.manifest)
                network.load_state_dict(load_file(self.weights))
            else:
                from kovi.translation.export import load_export

                load_export(network, self.weights.parent)
        except (SafetensorError, struct.error, LookupError, ValueError, RuntimeError):
            raise KoviError(f"{self.weights} is damaged") from None
        return network.eval()

    def copy_compactly(self, path: Path) -> None:
        """Copy it as a bundled model: without float32 weights, or a second bundled tagger."""
        left_out = {WEIGHTS}
        if file_hash(self.sense_model) == file_hash(BUNDLED_SENSES):
            left_out.add(SENSES)
        with atomic(path) as folder:
            shutil.copytree(self.path, folder, ignore=shutil.ignore_patterns(*left_out))
            write_json(folder / MANIFEST, self.manifest | _inventory(folder))


def _inventory(folder: Path) -> dict[str, Any]:
    files = {
        file.relative_to(folder).as_posix(): file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and file.name != MANIFEST
    }
    return {
        "files": {name: file.stat().st_size for name, file in files.items()},
        "sha256": {name: file_hash(file) for name, file in files.items()},
    }


def _check_content(folder: Path, name: str, manifest: dict[str, Any]) -> None:
    """Damaged weights still load, and would translate wrongly without a word."""
    if "sha256" in manifest and file_hash(folder / name) != manifest["sha256"][name]:
        raise KoviError(f"{folder / name} is damaged: it has changed since it was saved")


def save_model(
    path: Path,
    system: System,
    vocabularies: tuple[Vocabulary, Vocabulary],
    network: "Network",
    sense_model: Path | None,
    **records: object,
) -> None:
    """Write a whole folder or none. `records` go into its manifest."""
    from safetensors.torch import save

    source, target = vocabularies
    with atomic(path) as folder:
        folder.mkdir()
        (folder / WEIGHTS).write_bytes(save(network.cpu().state_dict()))
        source.save(folder, "source")
        target.save(folder, "target")
        if sense_model:
            shutil.copyfile(sense_model, folder / SENSES)
        # A bare training machine may lack CTranslate2. The model then translates with torch.
        if system.model.architecture == "transformer" and find_spec("ctranslate2"):
            from kovi.translation.export import export

            export(network, folder / EXPORT)
        manifest = {
            "format": FORMAT,
            "system": system.model_dump(mode="json"),
            "versions": {name: d.version for name in _LIBRARIES for d in distributions(name=name)},
            **_inventory(folder),
        }
        write_json(folder / MANIFEST, manifest | records)
