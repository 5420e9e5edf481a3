"""Progress and notices on standard error, tables on standard output."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

# Markup is off because file names and corpus text may hold square brackets.
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False)


def notice(message: str) -> None:
    stderr.print(message, soft_wrap=True)


def progress_bar() -> Progress:
    """A bar that vanishes when it is done, and is not drawn into logs."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=stderr,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        disable=not stderr.is_terminal,
    )


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is a label, and the rest are figures."""
    table = Table(title=title, title_justify="left", box=None, min_width=len(title))
    for column, name in enumerate(header):
        table.add_column(name, justify="right" if column else "left", overflow="fold")
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row))
    console = Console(markup=False, highlight=False, emoji=False)
    with console.capture() as captured:  # rich would exit by itself on a closed pipe
        console.print(table, "")
    print(captured.get(), end="", flush=True)
