"""The `kovi` command."""

import os
import sys

import typer

from kovi.cli import analyze, corpus, experiment, phrases, senses
from kovi.cli.score import score
from kovi.cli.sources import sources
from kovi.cli.translate import translate
from kovi.errors import KoviError

app = typer.Typer(
    help="Korean-Vietnamese machine translation, from raw text to translated files.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(experiment.init)
app.command()(experiment.run)
app.command()(experiment.prepare)
app.command()(experiment.train)
app.command("eval")(experiment.evaluate)
app.command()(translate)
app.command()(analyze.analyze)
app.command()(score)
app.command()(corpus.clean)
app.command()(corpus.align)
app.command()(sources)
app.add_typer(senses.app, name="senses")
app.add_typer(phrases.app, name="phrases")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="kovi")
    except KoviError as error:
        sys.exit(f"kovi: {error}")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"kovi: {place}{error.strerror or error}")
