from random import Random

import pysubs2
import pytest

from kovi.errors import KoviError


@pytest.fixture
def subtitles(write):
    def subtitles(name, cues):
        file = pysubs2.SSAFile()
        file.extend(pysubs2.SSAEvent(int(start), int(end), text) for start, end, text in cues)
        return write(name, file.to_string(name.rpartition(".")[2]))

    return subtitles


def test_cues_are_matched_by_time(read, subtitles):
    ko = [(0, 900, "번역"), (1000, 3000, r"{\i1}하나\N둘"), (3000, 5000, "셋"), (5000, 9000, "넷")]
    vi = [(1100, 5200, "một hai ba"), (5200, 7000, "bốn"), (7000, 8800, "nhé"), (9900, 9990, "hết")]
    assert read(ko=subtitles("a.srt", ko), vi=subtitles("b.vtt", vi)) == [
        ("번역", ""),
        ("하나 둘 셋", "một hai ba"),
        ("넷", "bốn nhé"),
        ("", "hết"),
    ]


@pytest.mark.parametrize(("delay", "speed"), [(0, 1), (7300, 1), (-4000, 25 / 23.976)])
def test_another_release_is_synchronised(read, subtitles, delay, speed):
    random, end, ko, vi = Random(0), 10_000, [], []
    for n in range(200):
        start = end + random.randint(0, 1500)
        end = start + random.randint(1200, 5000)
        ko.append((start, end, f"말 {n}"))
        times = (time * speed + delay + random.randint(-120, 120) for time in (start, end))
        vi.append((*times, f"lời {n}"))
    found = read(ko=subtitles("a.srt", ko), vi=subtitles("b.ass", vi))
    assert found == [(f"말 {n}", f"lời {n}") for n in range(200)]


def test_a_long_run_without_a_common_pause_is_not_paired(read, subtitles):
    ko = subtitles("a.srt", [(n * 1000, n * 1000 + 1000, "말") for n in range(6)])
    assert not any(map(all, read(ko=ko, vi=subtitles("b.srt", [(0, 6000, "lời")]))))


def test_faults_are_named(read, subtitles, write):
    ko = subtitles("a.srt", [(0, 1000, "말")])
    with pytest.raises(KoviError, match="holds no subtitles"):
        read(ko=ko, vi=write("b.srt", "lời"))
    with pytest.raises(KoviError, match="only one is subtitles"):
        read(ko=ko, vi=write("b.txt", "lời"))


def test_sami_as_korean_players_save_it(read, subtitles, write):
    sami = """<SAMI><HEAD><TITLE>영화</TITLE></HEAD><BODY>
    <SYNC Start=1000><P Class=KRCC>오늘은 날씨가<br>좋네요.
    <SYNC Start=3000><P Class=KRCC>&nbsp;
    </BODY></SAMI>"""
    ko, vi = write("a.SMI", sami.encode("cp949")), subtitles("b.srt", [(1000, 3000, "Trời đẹp.")])
    assert read(ko=ko, vi=vi) == [("오늘은 날씨가 좋네요.", "Trời đẹp.")]
