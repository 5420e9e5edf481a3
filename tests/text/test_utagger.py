import pytest

from kovi.errors import KoviError
from kovi.text import utagger
from kovi.text.korean import restore

ANALYSIS = "배__02/NNG+를/JKO 타__02/VV+았/EP+다/EF+./SF"


@pytest.mark.parametrize("line", [ANALYSIS, f"배를 탔다.\t{ANALYSIS}", f" {ANALYSIS}\t"])
def test_forms_codes_tags_and_spans(line):
    sentence, tokens = utagger.parse(line)
    assert sentence == restore(tokens) == "배를 탔다."
    assert [(t.form, t.sense, t.pos, sentence[t.start : t.end]) for t in tokens] == [
        ("배", "02", "NNG", "배"),
        ("를", "", "JKO", "를"),
        ("타", "02", "VV", "탔"),
        ("었", "", "EP", "탔"),
        ("다", "", "EF", "다"),
        (".", "", "SF", "."),
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("가__01/VV+ㅂ니다/EF", "갑니다"),
        ("나__03/NP+ㄴ/JX 학생/NNG+이/VCP+다/EF", "난 학생이다"),
        ("공부하/VV+였/EP+다/EF", "공부했다"),
        ("공부하였다\t공부하/VV+였/EP+다/EF", "공부하였다"),
        ("내 책\t나__03/NP+의/JKG 책__01/NNG", "내 책"),
        ("1/SN++/SW+2/SN+//SP+3/SN", "1+2/3"),
        ("", ""),
    ],
)
def test_tokens_restore_to_the_sentence(line, expected):
    sentence, tokens = utagger.parse(line)
    assert sentence == restore(tokens) == expected


def test_an_analysis_is_told_from_plain_text():
    lines = [ANALYSIS, "배를 탔다.", "입/출력 장치", ""]
    assert [utagger.is_analysis(line) for line in lines] == [True, False, False, False]


@pytest.mark.parametrize(("code", "sense"), [("10", "10"), ("020001", "02"), ("000100", "")])
def test_only_the_homograph_number_is_kept(code, sense):
    assert utagger.parse(f"배__{code}/NNG")[1][0].sense == sense


@pytest.mark.parametrize(
    ("line", "message"),
    [("배를 탔다.", "not UTagger"), ("배/NNG+를", "not UTagger"), ("큰 배\t배/NNG", "2 words")],
)
def test_other_text_is_refused(line, message):
    with pytest.raises(KoviError, match=message):
        utagger.parse(line)
