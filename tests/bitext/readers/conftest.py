import pytest

from kovi.bitext.sources import read_source
from kovi.config.sources import Source


@pytest.fixture
def pairs():
    return [
        ("안녕하세요, 선생님.", "Xin chào, thầy giáo."),
        ("오늘은 날씨가 좋네요.", "Hôm nay trời đẹp quá."),
        ('그는 "괜찮아"라고 말했다.', 'Anh ấy nói "không sao".'),
        ("사과", "quả táo"),
        ("물 좀 주세요; 목말라요.", "Cho tôi nước; tôi khát."),
    ]


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes exactly as given, and returns the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read():
    def read(path=None, **settings):
        return [pair[:2] for pair in read_source(Source(path=path, **settings))]

    return read
