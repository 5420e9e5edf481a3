"""`kovi translate` and `kovi backtranslate`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kovi.config.names import Lang
from kovi.errors import KoviError

if TYPE_CHECKING:
    from kovi.translation.job import Job

_REPORT_SUFFIXES = {None: "", "bilingual": ".tsv", "json": ".jsonl"}

Models = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="A model's folder or a run's. By default, the bundled models."
    ),
]


def translate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Files or folders. Standard input if left out."),
    ] = None,
    to: Annotated[Lang | None, typer.Option(help="By default the script decides.")] = None,
    model: Models = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file, or a folder for several.")
    ] = None,
    glossary: Annotated[
        Path | None, typer.Option(help="A table of Korean and Vietnamese terms to enforce.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="A table's column: its heading, number or letter.")
    ] = None,
    bilingual: Annotated[
        bool, typer.Option("--bilingual", help="Write each source, a tab and its translation.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write a JSON line with scores for each text.")
    ] = False,
    n_best: Annotated[
        int, typer.Option(min=1, max=50, help="How many translations --json gives.")
    ] = 3,
    beam_size: Annotated[
        int | None, typer.Option(min=1, max=50, help="By default the model's own.")
    ] = None,
) -> None:
    """Translate text, Markdown, subtitles, docx, CSV, TSV or xlsx, keeping the layout."""
    if bilingual and as_json:
        raise KoviError("choose one of --bilingual and --json")
    from kovi.console import notice
    from kovi.translation.job import Job
    from kovi.translation.lookup import find_models

    job = Job(find_models(model, to), glossary, beam_size, column)
    if as_json:
        job.report, job.n_best = "json", n_best
    elif bilingual:
        job.report = "bilingual"
    paths = [] if files == [Path("-")] else files or []
    failed = 0
    if paths[1:] or any(path.is_dir() for path in [*paths, *filter(None, [output])]):
        failed = _translate_all(job, paths, output)
    else:
        _translate_one(job, paths[0] if paths else None, output)
    notice(job.summary())
    if failed:
        raise KoviError(f"files that could not be translated: {failed:,}")


def _translate_one(job: "Job", path: Path | None, output: Path | None) -> None:
    from kovi.console import notice
    from kovi.files import check_outputs, writing
    from kovi.translation.destinations import default_output

    check_outputs([output], [path, *filter(None, [job.glossary])])
    if path is None or not path.is_file():
        with writing(output) as stream:
            job.translate_stream(path, stream)
        return
    file = job.open(path)
    chosen = output or (None if job.report else default_output(path, file.target))
    with writing(chosen) as stream:
        job.translate_file(file, stream)
    if chosen != output:
        notice(f"Wrote {chosen}")


def _translate_all(job: "Job", paths: list[Path], folder: Path | None) -> int:
    """Go on past a file that cannot be read, and return the number of those."""
    from kovi.console import notice
    from kovi.files import check_outputs, writing
    from kovi.translation.destinations import into_folder

    if folder is None:
        raise KoviError("name a folder for the translations with -o")
    if not paths:
        raise KoviError(f"{folder} is a folder; standard input needs a file's name after -o")
    plan = into_folder(paths, folder, _REPORT_SUFFIXES[job.report])
    check_outputs(plan, [*plan.values(), *filter(None, [job.glossary])])
    failed = 0
    for output, path in plan.items():
        try:
            file = job.open(path)
        except KoviError as error:
            if len(plan) == 1:
                raise
            notice(f"Not translated: {error}")
            failed += 1
            continue
        with writing(output) as stream:
            job.translate_file(file, stream)
    return failed


def backtranslate(
    file: Annotated[
        Path, typer.Argument(help="Lines in one language, or KRDict for its examples.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.tsv")],
    model: Models = None,
    lines: Annotated[int, typer.Option(min=1, help="How many to draw, at most.")] = 1_000_000,
) -> None:
    """Pair text in one language with its translation, to train the opposite direction."""
    from kovi.translation import backtranslation

    backtranslation.backtranslate(file, output, model, lines)
