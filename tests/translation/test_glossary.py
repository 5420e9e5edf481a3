import pytest

from kovi import KoviError
from kovi.translation.glossary import Glossary
from kovi.translation.spans import find_spans

KOREAN = {"배": "tàu", "건강 보험": "bảo hiểm y tế", "보험": "bảo hiểm", "코로나19": "COVID-19"}
VIETNAMESE = {"học": "공부", "bệnh viện": "병원", "WHO": "세계보건기구", "hoà bình": "평화"}


@pytest.mark.parametrize(
    ("lang", "text", "terms"),
    [
        ("ko", "배우가 배에서는 잔다", ["tàu"]),
        ("ko", "건강보험과 건강 보험료, 보험입니다", ["bảo hiểm y tế", "bảo hiểm"]),
        ("ko", "코로나19는 코로나190이 아니다", ["COVID-19"]),
        ("vi", "Học sinh đang học ở Bệnh viện", ["공부", "병원"]),
        ("vi", "WHO yêu hòa bình, xem www.a.vn/who", ["세계보건기구", "평화"]),
    ],
)
def test_terms_match_as_whole_words(lang, text, terms):
    glossary = Glossary((KOREAN if lang == "ko" else VIETNAMESE).items(), lang)
    spans = glossary.add_terms(text, find_spans(text, lang))
    assert [span.output for span in spans if span.is_term] == terms


def test_a_term_gets_its_particle_and_its_capital(scripted):
    korean = scripted("vi-ko", lambda *_: "zq은 jq를 돕는다.", VIETNAMESE)
    assert korean.translate(["WHO giúp bệnh viện."]) == ["세계보건기구는 병원을 돕는다."]
    assert scripted("ko-vi", lambda *_: "zq đến.", KOREAN).translate(["배가 온다."]) == ["Tàu đến."]


def test_a_term_that_the_model_drops_is_added_and_counted(scripted):
    [found] = scripted("ko-vi", lambda *_: "Có jq.", KOREAN).stream(["배와 보험이 있다."])
    assert (found.text, found.terms, found.terms_placed) == ("Có bảo hiểm tàu.", 2, 1)


def test_a_file_serves_both_directions_in_any_column_order(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("Tiếng Việt;한국어\r\nbệnh viện;병원\r\n", "utf-16")
    assert Glossary.read(path, "ko").add_terms("병원", [])[0].output == "bệnh viện"
    assert Glossary.read(path, "vi").add_terms("bệnh viện", [])[0].output == "병원"
    path.write_text("병원,bệnh viện\n약국,\n", "utf-8")
    with pytest.raises(KoviError, match="only one side of '약국'"):
        Glossary.read(path, "ko")
