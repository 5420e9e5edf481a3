"""The commands that work on a config: init, run, prepare, train and eval."""

import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kovi.config.names import Direction, Variant
from kovi.errors import KoviError

if TYPE_CHECKING:
    from kovi.config.experiment import Experiment

Config = Annotated[Path, typer.Argument(metavar="CONFIG", help="An experiment's YAML file.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key, as in training.epochs=5."),
]


def _load(config: Path, overrides: list[str] | None) -> "Experiment":
    from kovi.config.experiment import load_experiment

    return load_experiment(config, overrides or [])


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a config and the starter corpus, ready to run."""
    from kovi.console import notice
    from kovi.files import bundled, read_text, write_text

    config, corpus = folder / "config.yaml", folder / "corpus"
    for path in (config, corpus):
        if path.exists():
            raise KoviError(f"{path} already exists; choose another folder")
    (corpus / "starter").mkdir(parents=True)
    # File by file, so that a read-only installation does not give read-only copies.
    for original in [bundled("corpus") / "README.md", *bundled("corpus").glob("starter/*.tsv")]:
        shutil.copyfile(original, corpus / original.relative_to(bundled("corpus")))
    template = read_text(bundled("configs") / "quickstart.yaml")
    write_text(config, template.replace(": ../", ": "))
    notice(f"Now run: kovi run {shlex.quote(str(config))}")


def run(config: Config, overrides: Overrides = None) -> None:
    """Prepare, train and evaluate all that a config names, going on where it stopped."""
    from kovi.translation.lookup import find_parent

    for system in _load(config, overrides).systems():
        find_parent(system)  # A wrong `init_from` should not wait for the corpus to be prepared.
    prepare(config, overrides)
    train(config, overrides=overrides)
    evaluate(config, overrides)


def prepare(config: Config, overrides: Overrides = None) -> None:
    """Clean, split and analyse the corpus, and learn its subwords."""
    experiment = _load(config, overrides)
    from kovi.pipeline import prepare

    prepare.prepare(experiment)


def train(
    config: Config,
    variant: Annotated[Variant | None, typer.Option(help="Train only this variant.")] = None,
    direction: Annotated[Direction | None, typer.Option(help="Train only this direction.")] = None,
    overrides: Overrides = None,
) -> None:
    """Train a config's models on its prepared corpus, going on where it stopped."""
    experiment = _load(config, overrides)
    systems = [
        system
        for system in experiment.systems()
        if variant in (None, system.variant) and direction in (None, system.direction)
    ]
    if not systems:
        wanted = " ".join(filter(None, [variant, direction]))
        raise KoviError(f"{config} names no {wanted} system; add it to `variants` or `directions`")
    from kovi.pipeline import train

    train.train(experiment, systems)


def evaluate(config: Config, overrides: Overrides = None) -> None:
    """Translate the test sets with a config's models, score them and write the report."""
    experiment = _load(config, overrides)
    from kovi.pipeline import evaluate

    evaluate.evaluate(experiment)
