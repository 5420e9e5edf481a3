"""The Korean-Vietnamese corpora of OPUS, by name."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import yaml

from kovi.bitext.download import cache_folder, download_zip
from kovi.errors import KoviError
from kovi.files import bundled, read_text

OPUS_URL = "https://object.pouta.csc.fi"


class OpusCorpus(NamedTuple):
    name: str
    version: str
    pairs: int
    licence: str
    content: str

    @property
    def url(self) -> str:
        host = os.environ.get("KOVI_OPUS_URL", OPUS_URL).rstrip("/")
        return f"{host}/OPUS-{self.name}/{self.version}/moses/ko-vi.txt.zip"

    @property
    def path(self) -> Path:
        return cache_folder() / "opus" / f"{self.name}-{self.version}.zip"


def catalogue() -> list[OpusCorpus]:
    entries = yaml.safe_load(read_text(bundled("corpus") / "opus.yaml"))
    return [OpusCorpus(name, **entry) for name, entry in entries.items()]


def find_corpus(name: str) -> OpusCorpus:
    corpora = {corpus.name.casefold(): corpus for corpus in catalogue()}
    if name.casefold() not in corpora:
        nearest = corpora[get_close_matches(name.casefold(), corpora, n=1, cutoff=0)[0]]
        raise KoviError(
            f"'{name}' is not in the OPUS catalogue; the nearest name is '{nearest.name}', "
            "and `kovi sources` lists all"
        )
    return corpora[name.casefold()]


def fetch_corpus(name: str) -> Path:
    """The corpus's zip in the cache, downloaded if need be."""
    corpus = find_corpus(name)
    download_zip(corpus.url, corpus.path)
    return corpus.path
