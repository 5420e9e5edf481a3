import pytest

from kovi.bitext.sources import input_files, read_source
from kovi.config.sources import Source
from kovi.errors import KoviError

KO, VI = "배를 먹었다.", "Đã ăn lê."
ANALYSIS = "배__03/NNG+를/JKO 먹__02/VV+었/EP+다/EF+./SF"


@pytest.mark.parametrize(
    "files",
    [
        {"path": f"{KO}\t{VI}\t{ANALYSIS}"},
        {"path": f"{ANALYSIS}\t{KO}\t{VI}"},
        {"path": f"{VI}\t{ANALYSIS}"},
        {"ko": KO, "vi": VI, "ko_analysis": ANALYSIS},
        {"ko": ANALYSIS, "vi": VI},
    ],
)
def test_an_analysis_may_stand_anywhere(write, files):
    paths = {key: write(f"{key}.txt", text) for key, text in files.items()}
    (pair,) = read_source(Source(**paths))
    assert (pair.ko, pair.vi, pair.ko_analysis) == (KO, VI, ANALYSIS)
    assert input_files(Source(**paths)) == list(paths.values())


def test_a_plain_sentence_may_start_like_an_analysis(read, write):
    ko, vi = write("a", "TCP/IP 설정\n저장\n"), write("b", "Cài đặt TCP/IP\nLưu\n")
    assert read(ko=ko, vi=vi) == [("TCP/IP 설정", "Cài đặt TCP/IP"), ("저장", "Lưu")]


def test_a_broken_analysis_is_located(read, write):
    with pytest.raises(KoviError, match=r"a\.tsv, line 3: .* not UTagger's"):
        read(write("a.tsv", f"{ANALYSIS}\t{VI}\n" * 2 + f"배__03/NNG 먹\t{VI}\n"))
