"""The `kovi` command."""

import os
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from kovi.cli import analyze, corpus, experiment, phrases, senses
from kovi.cli.score import score
from kovi.cli.sources import sources
from kovi.cli.translate import backtranslate, translate
from kovi.errors import KoviError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> None:
        """Typer would end without a word if the reader of the output went away."""
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise KoviError("the output was closed before kovi had finished") from None


app = typer.Typer(
    cls=_Commands,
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
app.command()(backtranslate)
app.command()(analyze.analyze)
app.command()(score)
app.command()(corpus.clean)
app.command()(corpus.align)
app.command()(sources)
app.add_typer(senses.app, name="senses")
app.add_typer(phrases.app, name="phrases")


def _usage_error(error: typer.TyperException) -> str:
    """One line, in place of Typer's four. A bare command's message is its whole help."""
    message, context = error.format_message(), getattr(error, "ctx", None)
    if message.startswith("Usage:"):
        return message
    command = context.command_path if context else "kovi"
    return f"kovi: {' '.join(message.split())} (see `{command} --help`)"


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        sys.exit(app(prog_name="kovi", standalone_mode=False))
    except typer.TyperException as error:
        print(_usage_error(error), file=sys.stderr)
        sys.exit(error.exit_code)
    except KoviError as error:
        sys.exit(f"kovi: {error}")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"kovi: {place}{error.strerror or error}")
