"""Fetching a zip once, however poor the connection."""

import os
import time
import zipfile
from pathlib import Path
from typing import IO

import httpx
from filelock import FileLock

from kovi.console import notice, progress_bar
from kovi.errors import KoviError
from kovi.files import atomic

RETRY_SECONDS: tuple[float, ...] = (1, 2, 4, 8)
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "kovi"
    return Path(os.environ.get("KOVI_CACHE") or default).expanduser()


def download_zip(url: str, path: Path) -> None:
    """Fetch `url` unless `path` exists. Only a whole zip ever gets that name."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if path.exists():  # Another process held the lock.
            return
        notice(f"Downloading {url}")
        with atomic(path) as temporary:
            with temporary.open("wb") as file:
                _fetch_with_retries(url, file, path)
            if not zipfile.is_zipfile(temporary):
                raise KoviError(
                    f"{url} did not send a zip; a proxy or login page may be in the way"
                )


def _fetch_with_retries(url: str, file: IO[bytes], path: Path) -> None:
    for pause in (*RETRY_SECONDS, None):
        try:
            _fetch(url, file, path.name)
            return
        except httpx.HTTPStatusError as error:
            cause = f"HTTP {error.response.status_code} {error.response.reason_phrase}"
            may_pass = error.response.status_code in _PASSING_FAULTS
        except (httpx.RequestError, httpx.InvalidURL) as error:
            cause = str(error) or type(error).__name__
            may_pass = isinstance(error, httpx.TransportError)
        if pause is None or not may_pass:
            raise KoviError(f"cannot download {url}: {cause}; a copy may be put at {path}")
        notice(f"{cause}; trying again in {pause} s")
        time.sleep(pause)


def _fetch(url: str, file: IO[bytes], title: str) -> None:
    """Write on from where `file` ends if the server allows it, or else from the start."""
    headers = {"Accept-Encoding": "identity"}
    if file.tell():
        headers["Range"] = f"bytes={file.tell()}-"
    with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=30) as response:
        response.raise_for_status()
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            file.seek(0)
            file.truncate()
        size = response.headers.get("Content-Length")
        with progress_bar() as bar:
            task = bar.add_task(title, total=file.tell() + int(size) if size else None)
            for chunk in response.iter_bytes():
                file.write(chunk)
                bar.update(task, completed=file.tell())
