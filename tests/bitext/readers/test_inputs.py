import gzip
import io
import os
import zipfile

import pytest

from kovi.bitext.readers import inputs
from kovi.bitext.sources import input_files, sources_of
from kovi.config.sources import Source
from kovi.errors import KoviError

TSV = "물\tnước\n"
PAIR = ("물", "nước")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_folder_is_read_in_order_without_what_is_not_data(read, write, tmp_path):
    files = [write("a/z.csv", "밥,cơm\n"), write("b.tsv.gz", gzip.compress(TSV.encode()))]
    for name in ("README.md", "readme.txt", ".hidden.tsv", "~$open.xlsx"):
        write(name, TSV)
    assert input_files(Source(path=tmp_path)) == files
    write("photo.png", b"\x89PNG\0")
    assert read(tmp_path) == [("밥", "cơm"), PAIR]


@pytest.mark.parametrize(
    "files",
    [
        {"a.tsv": TSV, "__MACOSX/._a.tsv": "\0", "LICENSE": "text"},
        {"a.tsv.gz": gzip.compress(TSV.encode())},
        {"a.ko-vi.ko": "물\n", "a.ko-vi.vi": "nước\n"},
        {"a.ko.txt": "물\n", "a.vi.txt": "nước\n"},
    ],
)
def test_zip(read, write, files):
    assert read(write("a.zip", zipped(files))) == [PAIR]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv.gz", gzip.compress(TSV.encode() * 99)[:-12], "cut short"),
        ("a.tsv.gz", TSV, "damaged"),
        ("a.zip", TSV, "damaged"),
        ("a.zip", zipped({}), "holds no pairs"),
        ("a.xlsx", zipped({"a": ""}), "not an xlsx workbook"),
        ("a.xls", TSV, "save it as xlsx"),
        ("a.ko.txt", "물\n밥\n", "Korean only"),
    ],
    ids=range(7),
)
def test_faults_are_named(read, write, name, content, message):
    with pytest.raises(KoviError, match=message):
        read(write(name, content))


def test_what_is_no_file_is_refused(read, tmp_path):
    with pytest.raises(KoviError, match="does not exist"):
        read(tmp_path / "a.tsv")
    os.mkfifo(tmp_path / "a.tsv")
    with pytest.raises(KoviError, match="is a pipe"):
        read(tmp_path / "a.tsv")


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx", "a.tsv.gz"])
def test_archives_may_not_unpack_without_bound(read, write, monkeypatch, name):
    monkeypatch.setattr(inputs, "MAX_WHOLE_BYTES", 1 << 20)
    data = TSV.encode() * 100_000
    packed = gzip.compress(data) if name.endswith(".gz") else zipped({"a.tsv": data})
    with pytest.raises(KoviError, match="unpacks to over 1 MB"):
        read(write(name, packed))


@pytest.mark.parametrize(
    ("ko", "vi"),
    [
        ("a.ko.txt", "a.vi.txt"),
        ("a.ko-vi.ko", "a.ko-vi.vi"),
        ("film_KOR.srt", "film_VIE.srt"),
        ("ko-KR/a.md", "vi-VN/a.md"),
        ("kor_Hang.dev", "vie_Latn.dev"),
    ],
)
def test_arguments_are_paired_by_name(write, ko, vi):
    names = [vi, "t.ko.tsv", "b.kr", ko, "t.vi.tsv", "b.vn"]
    paths = {name: write(name, "") for name in names}
    assert sources_of(list(paths.values())) == [
        Source(path=paths["t.ko.tsv"]),
        Source(ko=paths["b.kr"], vi=paths["b.vn"]),
        Source(ko=paths[ko], vi=paths[vi]),
        Source(path=paths["t.vi.tsv"]),
    ]


def test_two_arguments_are_paired_by_script(write):
    vi, table, ko = write("a.txt", "nước\n"), write("b.txt", TSV), write("c.txt", "물\n")
    assert sources_of([vi, table, ko]) == [Source(path=table), Source(ko=ko, vi=vi)]


@pytest.mark.parametrize(
    "settings", [{}, {"ko": "a"}, {"path": "a", "opus": "b"}, {"path": "a", "ko_analysis": "b"}]
)
def test_a_source_names_one_place(settings):
    with pytest.raises(ValueError, match="`ko`"):
        Source(**settings)
