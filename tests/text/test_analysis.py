import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kovi import KoviError, Token, analyze, analyze_all, normalize, restore
from kovi.config.names import Variant
from kovi.encoding.marks import mark, unmark
from kovi.text import vietnamese
from kovi.text.analysis import analyze_lines
from kovi.text.normalize import tone_on_second_vowel
from kovi.text.tokens import render

HARD = [
    ("ko", "표는 2인 기준 8%씩 (online) 할인된다."),
    ("ko", "동생이 놀라서 잠이 깼다."),
    ("ko", "그들이 지었습니다."),
    ("ko", "학\u200b교에 갔다"),
    ("ko", "가\ud800나"),
    ("ko", "3으로 나눈다"),
    ("ko", "서울(Seoul)은 크다"),
    ("ko", "2024. 3. 5. 회의"),
    ("ko", "ㅋㅋㅋ ㄱㅏ m² …"),
    ("ko", "내가 사용하였던 게 학교였어요 😀 a_b|c/▁‿⁀▂␛1"),
    ("ko", ""),
    ("vi", "Hạn nộp là 15/3/2026, lúc 17:45."),
    ("vi", "Sinh viên mở tệp ten_bien."),
    ("vi", "Xem https://example.vn/a_b, gửi a@b.vn (−5°C) 😀"),
    ("vi", ""),
]


def through_marks(tokens, lang):
    return restore(unmark("".join(map(mark, tokens))), lang)


@pytest.mark.parametrize(("lang", "raw"), HARD)
def test_hard_cases_come_back_with_or_without_tags(lang, raw):
    tokens = analyze(raw, lang)
    assert restore(tokens, lang) == through_marks(tokens, lang) == normalize(raw, lang)


@pytest.mark.parametrize("variant", [Variant.BASELINE, Variant.MORP_WSD_POS])
def test_real_sentences_come_back(starter_pairs, variant):
    for lang, raw in zip(("ko", "vi"), zip(*starter_pairs[::10], strict=True), strict=True):
        lines = [normalize(line, lang) for line in raw]
        analysed = analyze_lines(lines, lang, variant)
        assert [through_marks(tokens, lang) for tokens in analysed] == lines


FRAGMENTS = [
    "했",
    "다",
    "이",
    "었",
    "는",
    "가",
    "ᆫ",
    "요",
    " ",
    "3",
    "A",
    ".",
    "😀",
    "hòa",
    "_",
    "▁",
]


@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join), st.sampled_from(["ko", "vi"]))
def test_any_text_comes_back(raw, lang):
    assert through_marks(analyze(raw, lang), lang) == normalize(raw, lang)


def test_a_given_analysis_replaces_kovis_own():
    given = ["", "배__09/NNG+를/JKO 먹__02/VV+었/EP+다/EF"]
    own, taken = analyze_lines(["배를 먹었다"] * 2, "ko", given=given)
    assert (own[0].sense, taken[0].sense) == ("03", "09")
    assert restore(taken, "ko") == "배를 먹었다"


def test_the_papers_example():
    tokens = analyze("배를 먹고 배를 탔더니 배가 아팠다.", "ko")
    assert render(tokens, Variant.MORP) == "배 를 먹 고 배 를 타 었 더니 배 가 아프 었 다 ."
    senses = [f"{token.form}_{token.sense}" for token in tokens if token.sense]
    assert senses[:5] == ["배_03", "먹_02", "배_02", "타_02", "배_01"]
    assert render(tokens, Variant.MORP_WSD_POS).startswith("배_03|NNG 를|JKO 먹_02|VV 고|EC")


@pytest.mark.parametrize(
    ("morphemes", "word"),
    [
        ("아프 었 다", "아팠다"),
        ("있 는", "있는"),
        ("새롭 은", "새로운"),
        ("짓 었 다", "지었다"),
        ("듣 어요", "들어요"),
        ("돕 어", "도와"),
        ("입 어", "입어"),
        ("그렇 ᆫ", "그런"),
        ("모르 어요", "몰라요"),
        ("살 ᆸ니다", "삽니다"),
        ("학생 이 ᆸ니다", "학생입니다"),
    ],
)
def test_conjugation_needs_no_tags(morphemes, word):
    head, *endings = morphemes.split()
    tokens = [Token(head, "", True), *(Token(form, "", False, fuses=True) for form in endings)]
    assert restore(tokens, "ko") == word


@pytest.mark.parametrize(
    ("lang", "text"), [("ko", "진짜" * 40_000), ("vi", "a" * 100_000)], ids=len
)
def test_a_very_long_line_finishes(lang, text):
    assert restore(analyze(text, lang), lang) == text


def test_vietnamese_words_ignore_tone_style_and_nfd():
    spellings = ["Ai cũng yêu hòa bình.", "Ai cũng yêu hoà bình."]
    for raw in [*spellings, unicodedata.normalize("NFD", spellings[1])]:
        assert [token.form for token in analyze(raw, "vi")] == [
            "Ai",
            "cũng",
            "yêu",
            "hòa bình",
            ".",
        ]


@pytest.mark.filterwarnings("ignore")
def test_vietnamese_labels_are_pyvis(starter_pairs):
    from pyvi import ViPosTagger, ViTokenizer

    for _, raw in starter_pairs[::20]:
        line = tone_on_second_vowel(normalize(raw, "vi"))
        words, tags = ViPosTagger.postagging(ViTokenizer.tokenize(line))
        ours = [(token.form.replace(" ", "_"), token.pos) for token in vietnamese.words(line)]
        assert ours == list(zip(words, tags, strict=True))


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], encoding="utf-8", timeout=120)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_vietnamese_survives_a_forked_child():
    code = """
import os, sys, kovi, kovi.text.vietnamese
if not os.fork():
    sys.exit()
os.wait()
print(kovi.analyze("học sinh", "vi")[0].form)
"""
    assert python(code) == "học sinh\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_korean_works_in_a_forked_child():
    code = """
import os, kovi
kovi.analyze("학교", "ko")
if not os.fork():
    print(kovi.analyze("학교에", "ko")[1].form, flush=True)
    os._exit(0)
os.wait()
"""
    assert python(code) == "에\n"


@pytest.mark.parametrize("lang", ["ko", "vi"])
def test_many_texts_are_analysed_as_each_is_alone(lang):
    texts = [raw for own, raw in HARD if own == lang]
    together = [render(tokens, Variant.MORP_WSD_POS) for tokens in analyze_all(iter(texts), lang)]
    assert together == [render(analyze(text, lang), Variant.MORP_WSD_POS) for text in texts]
    with pytest.raises(KoviError, match="list of texts"):
        analyze_all(texts[0], lang)
