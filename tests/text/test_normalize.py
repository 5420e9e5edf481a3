import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kovi import KoviError, normalize
from kovi.text.normalize import script_language, tone_on_second_vowel


@pytest.mark.parametrize(
    ("raw", "lang", "expected"),
    [
        ("학\u200b교에 갔다", "ko", "학교에 갔다"),
        ("가\ud800나", "ko", "가나"),
        ("\ufeff 배를\u00a0 먹다\r\n", "ko", "배를 먹다"),
        ("하나\u2028둘\t셋\x00", "ko", "하나 둘 셋"),
        (unicodedata.normalize("NFD", "한국어"), "ko", "한국어"),
        ("ㅋㅋㅋ m² …", "ko", "ㅋㅋㅋ m² …"),
        ("👩\u200d💻 가\u200d나", "ko", "👩\u200d💻 가나"),
        (unicodedata.normalize("NFD", "Sinh viên rất khoẻ."), "vi", "Sinh viên rất khỏe."),
        ("Ðà Nẵng yêu HOÀ bình, Thuỷ", "vi", "Đà Nẵng yêu HÒA bình, Thủy"),
        ("quý hoàn toàn thuyền ngoài Quỳ", "vi", "quý hoàn toàn thuyền ngoài Quỳ"),
    ],
)
def test_normalize(raw, lang, expected):
    assert normalize(raw, lang) == expected


@given(
    st.text() | st.text("hoaquyàòỳù \u0300\u200b\u200d\u1100\u1161"), st.sampled_from(["ko", "vi"])
)
def test_normalizing_twice_changes_nothing(text, lang):
    assert normalize(normalize(text, lang), lang) == normalize(text, lang)


def test_respelling_for_the_segmenter():
    assert tone_on_second_vowel("hòa thủy của quý") == "hoà thuỷ của quý"


def test_unknown_language():
    with pytest.raises(KoviError, match="'kr'"):
        normalize("가", "kr")


@pytest.mark.parametrize(
    ("text", "lang"),
    [("Samsung Galaxy를 샀다", "ko"), ("Tôi rất thích ăn món 김치 ở đây", "vi"), ("12:30!", None)],
)
def test_script_language(text, lang):
    assert script_language(text) == lang
