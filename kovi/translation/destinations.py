"""Where each translation goes."""

from collections.abc import Sequence
from pathlib import Path

from kovi.config.names import Lang
from kovi.console import notice
from kovi.errors import KoviError
from kovi.translation.documents.formats import BINARY, SUFFIXES


def into_folder(paths: Sequence[Path], folder: Path, suffix: str = "") -> dict[Path, Path]:
    """The input of each output, for files and folders. `suffix` is added to every name."""
    if folder.exists() and not folder.is_dir():
        raise KoviError(f"{folder} is a file, but these translations need a folder")
    plan: dict[Path, Path] = {}
    for path in paths:
        for file in _files_in(path, folder) if path.is_dir() else [path]:
            output = folder / f"{file.relative_to(path) if path.is_dir() else file.name}{suffix}"
            if plan.setdefault(output, file) != file:
                raise KoviError(f"both {plan[output]} and {file} would be written to {output}")
    return plan


def _files_in(folder: Path, output: Path) -> list[Path]:
    inside = output.resolve() != folder.resolve() and output.resolve().is_relative_to(
        folder.resolve()
    )
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        and not (inside and file.resolve().is_relative_to(output.resolve()))
    ]
    known = [file for file in files if file.suffix.lower() in SUFFIXES]
    if not known:
        raise KoviError(f"{folder} holds no {', '.join(SUFFIXES)} file")
    for file in sorted(set(files) - set(known)):
        notice(f"Skipped: {file}")
    return known


def default_output(path: Path, target: Lang) -> Path | None:
    """Text goes to standard output, and anything else beside its input: a.docx to a.vi.docx."""
    if path.suffix.lower() not in BINARY:
        return None
    output = path.with_suffix(f".{target}{path.suffix}")
    if output.exists():
        raise KoviError(f"{output} already exists; to replace it, name it with -o")
    return output
