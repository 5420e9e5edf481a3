"""Which model folder a path means."""

from pathlib import Path

from kovi.config.experiment import validated
from kovi.config.names import LANGUAGE_NAMES, Lang, Variant
from kovi.config.system import System
from kovi.errors import KoviError
from kovi.files import BUNDLED_MODELS, read_manifest
from kovi.translation.folder import FORMAT, MANIFEST, ModelFolder


def find_models(path: Path | None, to: Lang | None = None) -> dict[Lang, Path]:
    """The model for each target language, or for `to`, in a model, run or `models` folder.

    Among several, the one with the fullest analysis is taken. No path means the bundled models.
    """
    path = path or BUNDLED_MODELS
    if not path.is_dir():
        raise KoviError(f"{path} is not a folder")
    places = (MANIFEST, f"[!.]*/{MANIFEST}", f"models/[!.]*/{MANIFEST}")
    manifests = next(filter(None, (sorted(path.glob(place)) for place in places)), None)
    if not manifests:
        raise KoviError(f"{path} holds no trained model: no {MANIFEST} is in it")
    systems = {
        file.parent: validated(
            System, read_manifest(file, "model folder", FORMAT).get("system"), file
        )
        for file in manifests
    }
    found: dict[Lang, Path] = {}
    for folder in sorted(systems, key=lambda folder: _rank(systems[folder])):
        found.setdefault(systems[folder].direction.target, folder)
    if to and to not in found:
        raise KoviError(f"{path} has no model that translates into {LANGUAGE_NAMES.get(to, to)}")
    return {to: found[to]} if to else found


def find_parent(system: System) -> ModelFolder | None:
    """The model that `system` fine-tunes, if any."""
    if not system.training.init_from:
        return None
    target = system.direction.target
    parent = ModelFolder.open(find_models(system.training.init_from, target)[target])
    if parent.system.variant != system.variant:
        raise KoviError(
            f"{parent.path} cannot start {system.name}; set variants to {parent.system.variant}"
        )
    return parent


def _rank(system: System) -> tuple[int, str, int]:
    return -list(Variant).index(system.variant), system.label, system.seed
