"""Reading text as people save it, and writing so that a crash loses nothing."""

import hashlib
import io
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import chardet

from kovi.errors import KoviError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949"]
MAX_LINE = 1_000_000
"""In characters, and above any paragraph. An analyser's time and memory grow with the line."""
_SAMPLE_BYTES = 1 << 18

ASSETS = Path(__file__).parent / "assets"
BUNDLED_MODELS = ASSETS / "models"
BUNDLED_SENSES = ASSETS / "senses" / "tagger.npz"


def bundled(name: str) -> Path:
    """The folder `corpus` or `configs`: inside an installed package, or at a checkout's root."""
    return ASSETS / name if (ASSETS / name).is_dir() else ASSETS.parents[1] / name


@contextmanager
def decoded(stream: IO[bytes], name: object) -> Iterator[IO[str]]:
    """View bytes as text with its line ends untouched. `name` is for error messages."""
    buffered = io.BufferedReader(stream, _SAMPLE_BYTES)  # type: ignore[type-var]
    sample = buffered.peek()
    encoding = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="utf-8")[
        "encoding"
    ]
    unreadable = KoviError(f"{name} is not text in UTF-8, UTF-16 or CP949; save it as UTF-8")
    if encoding is None:
        raise unreadable
    # Old Mac files end their lines in CR. Elsewhere a lone CR is noise inside a line.
    newline = "\r" if b"\r" in sample and b"\n" not in sample else "\n"
    try:
        yield io.TextIOWrapper(buffered, encoding, errors="surrogatepass", newline=newline)
    except UnicodeError:
        raise unreadable from None


@contextmanager
def open_text(path: Path | None) -> Iterator[IO[str]]:
    """Open a text file in any of `ENCODINGS`. No path means standard input."""
    stream = path.open("rb") if path else io.FileIO(sys.stdin.fileno(), closefd=False)
    with stream, decoded(stream, path or "standard input") as text:
        yield text


def read_text(path: Path | None) -> str:
    with open_text(path) as text:
        return text.read()


def split_lines(text: IO[str], name: object) -> Iterator[tuple[str, str]]:
    """Each line and its end. Unlike `str.splitlines`, U+2028 or a stray CR ends no line."""
    for number, whole in enumerate(iter(partial(text.readline, MAX_LINE + 2), ""), start=1):
        line = whole.rstrip("\r\n")
        if len(line) > MAX_LINE:
            raise KoviError(f"{name}, line {number}: over {MAX_LINE:,} characters; break it up")
        yield line, whole[len(line) :]


def lines_with_ends(path: Path | None) -> Iterator[tuple[str, str]]:
    with open_text(path) as text:
        yield from split_lines(text, path or "standard input")


def read_lines(path: Path | None) -> Iterator[str]:
    return (line for line, _ in lines_with_ends(path))


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, a file that cannot be written or is an input.

    None is a standard stream.
    """
    # Links and letter case disguise names, so the files themselves are compared.
    statuses = (path.stat() if path else os.fstat(sys.stdin.fileno()) for path in inputs)
    taken = {(status.st_dev, status.st_ino) for status in statuses}
    for output in filter(None, outputs):
        if output.is_dir():
            raise KoviError(f"{output} is a folder; give the name of a file")
        if output.is_file() and (output.stat().st_dev, output.stat().st_ino) in taken:
            raise KoviError(f"{output} is an input, and kovi never replaces one")
        if not _is_stream(output):
            folder = next(filter(Path.exists, output.resolve().parents))
            if not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise KoviError(f"cannot write {output}: {folder} is not a writable folder")


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextmanager
def writing(path: Path | None) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all. No path means standard output."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.flush()
    elif _is_stream(path):  # Renaming would replace a device or a pipe.
        with path.open("wb") as stream:
            yield stream
    else:
        with atomic(path.resolve()) as temporary, temporary.open("wb") as stream:
            yield stream


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary name for a file or a folder, which becomes `path` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".partial.{path.name}")
    _remove(temporary)
    try:
        yield temporary
        if temporary.is_dir():
            _remove(path)
        else:
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
        temporary.replace(path)
    finally:
        _remove(temporary)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n")


def read_manifest(path: Path, kind: str, version: int) -> dict[str, Any]:
    """Read the JSON file that describes a stored `kind` of thing, and check its `format`."""
    if not path.is_file():
        raise KoviError(f"{path.parent} is not a {kind}: it has no {path.name}")
    try:
        manifest = json.loads(path.read_bytes())
        found = int(manifest["format"])
    except (ValueError, KeyError, TypeError):
        raise KoviError(f"{path} is damaged") from None
    check_format(path.parent, kind, found, version)
    return manifest


def check_format(path: Path, kind: str, found: int, version: int) -> None:
    if found > version:
        raise KoviError(f"{path} is a {kind} from a newer kovi (format {found}); upgrade kovi")


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(*settings: object) -> str:
    """A short hash of JSON values, by which a finished stage is recognised."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]
