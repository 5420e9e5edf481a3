"""Files to read, whether they lie on disk, in a folder or in an archive."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from kovi.bitext.pair import Pair
from kovi.console import notice
from kovi.errors import KoviError
from kovi.files import decoded, split_lines

MAX_UNPACKED_BYTES = 16 << 30
MAX_PACKING_RATIO = 200
"""Text shrinks to about a third. An archive may beat this ratio only up to `MAX_WHOLE_BYTES`."""
MAX_WHOLE_BYTES = 512 << 20
"""The limit for formats that are not streamed."""

_NOT_DATA = re.compile(
    r"""(?:^|/) (?: \.(?!/) | ~\$ | __MACOSX/ )  # Hidden, or left by Office or macOS.
    | (?:^|/) (?: readme | licen[cs]e | citation ) (?:\.[^/]*)? $
    | \.dropped\.tsv $  # What an earlier cleaning threw out.
    """,
    re.IGNORECASE | re.VERBOSE,
)


class NoPairsError(KoviError):
    """A sound file or sheet that is not a corpus, and may be passed over if another one is."""


@dataclass(frozen=True)
class Input:
    """The file `path`, or the `member` of it if it is a zip. Either may be gzipped."""

    path: Path
    member: str = ""

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def is_gzipped(self) -> bool:
        return str(self).lower().endswith(".gz")

    @property
    def suffix(self) -> str:
        return PurePosixPath(str(self).lower().removesuffix(".gz")).suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                stream: Any = stack.enter_context(self.path.open("rb"))
                if self.member:
                    stream = stack.enter_context(zipfile.ZipFile(stream).open(self.member))
                if self.is_gzipped:
                    stream = io.BufferedReader(_Gunzipped(stream, self.path))
                yield stream
        except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise KoviError(f"{self} cannot be unpacked: it is damaged or cut short") from None

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(4096)

    def whole(self) -> io.BytesIO:
        with self.open() as stream:
            data = stream.read(MAX_WHOLE_BYTES + 1)
        if len(data) > MAX_WHOLE_BYTES:
            raise KoviError(f"{self} is over {MAX_WHOLE_BYTES >> 20} MB; split it, or use TSV")
        return io.BytesIO(data)

    def office_file(self) -> io.BytesIO:
        """An xlsx or docx file, which is a zip and so is held to the limit on archives."""
        stream = self.whole()
        _entries(stream, self, len(stream.getbuffer()))
        return stream

    def text(self) -> str:
        with decoded(self.whole(), self) as text:
            return text.read()

    def lines(self) -> Iterator[str]:
        with self.open() as stream, decoded(stream, self) as text:
            yield from (line for line, _ in split_lines(text, self))


def inputs(path: Path) -> list[Input]:
    """A file itself, or what a folder or zip holds, in sorted order and without its README."""
    if path.is_dir():
        names = sorted(file.relative_to(path).as_posix() for file in path.rglob("*"))
        files = (path / name for name in names if not _NOT_DATA.search(name))
        return [found for file in files if file.is_file() for found in inputs(file)]
    if not path.exists():
        raise KoviError(f"{path} does not exist")
    if not path.is_file():  # Telling a file's format takes a first look, which would drain a pipe.
        raise KoviError(f"{path} is a pipe or a device; save it as a file")
    if path.suffix.lower() != ".zip":
        return [Input(path)]
    names = sorted(_entries(path, path, path.stat().st_size))
    return [Input(path, name) for name in names if not _NOT_DATA.search(name)]


def those_with_pairs(parts: Iterable[Iterator[Pair]], name: object) -> Iterator[Pair]:
    """Chain the files of a folder or the sheets of a workbook, and say which had no pairs."""
    skipped, found = [], False
    for pairs in parts:
        try:
            first = next(pairs, None)
        except NoPairsError as error:
            skipped.append(error)
            continue
        if first:
            found = True
            yield first
            yield from pairs
    if not found:
        raise skipped[0] if skipped else NoPairsError(f"{name} holds no pairs")
    for reason in skipped:
        notice(f"Skipped: {reason}")


def _entries(archive: Path | IO[bytes], name: object, packed: int) -> list[str]:
    try:
        with zipfile.ZipFile(archive) as opened:
            entries = [entry for entry in opened.infolist() if not entry.is_dir()]
    except zipfile.BadZipFile:
        raise KoviError(f"{name} is damaged, or is not what its extension says") from None
    if any(entry.flag_bits & 1 for entry in entries):
        raise KoviError(f"{name} has a password; unpack it first")
    # zipfile never reads past an entry's stated size, so the statement can be trusted.
    _check_size(sum(entry.file_size for entry in entries), packed, name)
    return [entry.filename for entry in entries]


def _check_size(unpacked: int, packed: int, name: object) -> None:
    limit = min(MAX_UNPACKED_BYTES, max(MAX_WHOLE_BYTES, MAX_PACKING_RATIO * packed))
    if unpacked > limit:
        raise KoviError(f"{name} unpacks to over {limit >> 20:,} MB, the limit for its size")


class _Gunzipped(io.RawIOBase):
    """gzip states no size that can be trusted, so the bytes are counted as they come."""

    def __init__(self, stream: IO[bytes], path: Path) -> None:
        self._stream = gzip.GzipFile(fileobj=stream)
        self._path, self._packed = path, path.stat().st_size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        _check_size(self._stream.tell(), self._packed, self._path)
        return count
