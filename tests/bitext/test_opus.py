import io
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from typer.testing import CliRunner

from kovi.bitext import download
from kovi.bitext.opus import catalogue, fetch_corpus, find_corpus
from kovi.bitext.sources import input_files, read_source
from kovi.cli.main import app
from kovi.config.experiment import load_experiment
from kovi.config.sources import Source
from kovi.errors import KoviError
from kovi.files import bundled


def moses_zip():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for suffix, text in {"ko": "물\n", "vi": "nước\n", "xml": "<cesAlign/>"}.items():
            archive.writestr(f"TED2020.ko-vi.{suffix}", text)
    return data.getvalue()


ZIP = moses_zip()


class Handler(BaseHTTPRequestHandler):
    """Answers with the server's `faults`, one a request, and after them with the zip."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Range"]))
        fault = self.server.faults.pop(0) if self.server.faults else None
        if isinstance(fault, int):
            self.send_error(fault)
            return
        wanted = None if fault == "no ranges" else self.headers["Range"]
        body = b"<html>Log in" if fault == "page" else ZIP[int(wanted[6:-1]) if wanted else 0 :]
        self.send_response(206 if wanted else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:50] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults = [], []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("KOVI_OPUS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("KOVI_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "RETRY_SECONDS", (0, 0))
        yield server
        server.shutdown()


def test_a_corpus_is_downloaded_once(server):
    source = Source(opus="ted2020")
    assert [path.read_bytes() for path in input_files(source)] == [ZIP]
    assert [pair[:2] for pair in read_source(source)] == [("물", "nước")]
    assert server.requests == [("/OPUS-TED2020/v1/moses/ko-vi.txt.zip", None)]


@pytest.mark.parametrize("faults", [[503, "cut"], ["cut", "no ranges"]])
def test_a_broken_download_goes_on(server, faults):
    server.faults = list(faults)
    assert fetch_corpus("TED2020").read_bytes() == ZIP
    assert server.requests[-1][1] == "bytes=50-"


@pytest.mark.parametrize(
    ("faults", "message"),
    [([404], "HTTP 404"), ([500] * 3, "HTTP 500"), (["cut"] * 3, "cannot"), (["page"], "a zip")],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, faults, message):
    server.faults = list(faults)
    with pytest.raises(KoviError, match=message):
        fetch_corpus("TED2020")
    assert len(server.requests) == len(faults)
    assert not list(tmp_path.rglob("*.zip"))


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(KoviError, match="nearest name is 'OpenSubtitles'"):
        find_corpus("subtitles")


def test_the_catalogue_is_listed():
    listing = CliRunner().invoke(app, ["sources"]).stdout
    assert all(c.name in listing and f"{c.pairs:,}" in listing for c in catalogue())


def test_the_recipe_names_known_corpora():
    sources = load_experiment(bundled("configs") / "opus.yaml").corpus.train
    assert {source.opus for source in sources} < {corpus.name for corpus in catalogue()}
