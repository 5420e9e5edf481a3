import pytest

from kovi.errors import KoviError
from kovi.files import atomic, check_outputs, read_lines, read_manifest, write_json

LINES = ["오늘은 학교에 갑니다.", "", "내일 다시 만나요."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp949"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_as_people_save_them(tmp_path, encoding, end):
    (tmp_path / "a").write_bytes(end.join(LINES).encode(encoding))
    assert list(read_lines(tmp_path / "a")) == LINES


def test_only_a_line_feed_ends_a_line(tmp_path):
    (tmp_path / "a").write_bytes("가\u2028나\r다\n라\n".encode())
    assert list(read_lines(tmp_path / "a")) == ["가\u2028나\r다", "라"]


def test_binary_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)
    with pytest.raises(KoviError, match="is not text"):
        list(read_lines(tmp_path / "a"))


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError, match="full"), atomic(tmp_path / "a") as temporary:
        temporary.write_text("ne")
        raise OSError("full")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "old"}


def test_a_newer_format_is_refused(tmp_path):
    write_json(tmp_path / "m.json", {"format": 2})
    with pytest.raises(KoviError, match="newer kovi"):
        read_manifest(tmp_path / "m.json", "model", 1)


@pytest.mark.parametrize(
    ("output", "message"),
    [(".", "is a folder"), ("link", "is an input"), ("a/b/c", "is not a writable folder")],
)
def test_an_output_is_checked_before_the_work(tmp_path, output, message):
    (tmp_path / "a").write_text("input")
    (tmp_path / "link").symlink_to("a")
    check_outputs([tmp_path / "new/folder/b", None], [tmp_path / "a"])
    with pytest.raises(KoviError, match=message):
        check_outputs([tmp_path / output], [tmp_path / "a"])
