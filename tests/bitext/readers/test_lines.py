import pytest

from kovi.errors import KoviError


def test_only_line_feeds_end_lines(read, write):
    ko = write("a", "오늘은 날씨가\r좋네요.\r\n\r\n학교에 갑니다.\r\n\r\n\r\n".encode("cp949"))
    vi = write("b", "Trời\u2028đẹp.\nỪ.\nTôi đi học.".encode("utf-16"))
    assert read(ko=ko, vi=vi) == [
        ("오늘은 날씨가\r좋네요.", "Trời\u2028đẹp."),
        ("", "Ừ."),
        ("학교에 갑니다.", "Tôi đi học."),
    ]


@pytest.mark.parametrize(
    ("ko", "vi", "message"),
    [
        ("가\n나\n다\n\n", "à\n", r"a\.ko has 3, .*a\.vi has 1"),
        ("", "à\n", r"a\.ko has 0"),
        ("", "", "holds no pairs"),
        ("가\n", bytes(range(256)) * 8, r"a\.vi is not text"),
    ],
    ids=range(4),
)
def test_faults_are_named(read, write, ko, vi, message):
    with pytest.raises(KoviError, match=message):
        read(ko=write("a.ko", ko), vi=write("a.vi", vi))
