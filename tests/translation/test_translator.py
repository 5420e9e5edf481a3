import re
import subprocess
import sys
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kovi import KoviError, Translator
from kovi.translation.clauses import MAX_CHARACTERS
from kovi.translation.model import Hypothesis


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("간다. 온다!", "«간다». «온다!»"),
        ("  1) 가. 준비물\t물병   우산 ", "  1) 가. «준비물»\t«물병»   «우산» "),
        ("• 첫째:\n\n- [x] 둘째 😀", "• «첫째»:\n\n- [x] «둘째» 😀"),
        ("좋다.😀 내일 보자ㅋㅋ", "«좋다».😀 «내일 보자»ㅋㅋ"),
        ("**학교**에서 `a.  B`를 쓴다", "«**«학교»**에서 `a.  B`를 쓴다»"),
        ("**주의하라.** 뜨겁다.", "**«주의하라».** «뜨겁다»."),
        ('<a href="/가">책</a>을 본다<br>', '«<a href="/가">«책»</a>을 본다»<br>'),
        ("[공지](필독) 쉰다", "«[공지](필독) 쉰다»"),
        ("5만", "50.000"),
        ("가격은 5만 원. Giá là 5 triệu.", "«가격은 50.000 원». Giá là 5 triệu."),
    ],
)
def test_only_sentences_reach_the_model(scripted, text, expected):
    assert scripted().translate([text]) == [expected]


@pytest.mark.parametrize(
    ("direction", "text"),
    [
        ("ko-vi", "Từ  사랑 nghĩa là tình yêu của hoà."),
        ("vi-ko", "Hà Nội는 베트남의 수도이다."),
        ("vi-ko", "This sentence is in English."),
        *(
            (d, text)
            for d in ("ko-vi", "vi-ko")
            for text in ("", " ", "1,250", "--- 😀", "http://a.b")
        ),
    ],
)
def test_what_is_not_in_the_source_language_passes_through(scripted, direction, text):
    [found] = scripted(direction).stream([text])
    assert (found.text, found.score, found.sentences) == (text, None, 0)


def test_capitals_and_a_missing_stop_give_the_model_one_sentence(scripted):
    translator = scripted("vi-ko", lambda *_: "오늘 휴교한다.")
    forms = [
        "Hôm nay trường nghỉ.",
        "hôm nay trường nghỉ",
        "HÔM NAY TRƯỜNG NGHỈ",
        "Hôm Nay Trường Nghỉ",
    ]
    assert translator.translate(forms) == ["오늘 휴교한다.", *["오늘 휴교한다"] * 3]
    assert translator.model.seen == forms[:1]


@pytest.mark.parametrize(
    ("direction", "text", "seen"),
    [
        ("ko-vi", "유방암 치료", ["유방암 치료"]),
        ("ko-vi", "치료를 받습니다", ["치료를 받습니다."]),
        ("vi-ko", "điều trị ung thư", ["Điều trị ung thư"]),
        ("vi-ko", "tôi bị đau bụng", ["Tôi bị đau bụng."]),
        ("ko-vi", "노래함. 또는 그 사람. 가수.", ["노래함. 또는 그 사람.", "가수."]),
        ("vi-ko", "Hoặc đi. Việc hát. Hoặc người hát.", ["Hoặc đi.", "Việc hát. Hoặc người hát."]),
    ],
)
def test_a_label_gets_no_stop_and_an_alternative_stays_joined(scripted, direction, text, seen):
    translator = scripted(direction)
    translator.translate([text])
    assert translator.model.seen == seen


def test_names_and_codes_keep_their_capitals(scripted):
    translator = scripted("vi-ko")
    translator.translate(["Nam KHÔNG ĐI Hà Nội và Seoul với WHO", "GIẤY A4 CỦA UNICEF"])
    assert translator.model.seen == ["Nam không đi Hà Nội và Seoul với zq.", "Giấy zq của jq"]


def test_a_long_sentence_is_cut_at_clauses_and_loses_nothing(scripted):
    translator = scripted(answer=lambda sentence, _: sentence)
    clauses = [
        f"{word} 사람들이 아침마다 공원에 모여서 함께 운동을 하고," for word in "가나다라마바사아"
    ]
    assert translator.translate([" ".join(clauses)]) == [" ".join(clauses)]
    assert len(translator.model.seen) > 1
    assert all(sentence.endswith("하고.") for sentence in translator.model.seen)


@pytest.mark.parametrize(
    "unit", ["진짜 ", "가", "1번 ", "<b>가", "*가 ", "[가", " ", "가😀", "`가"]
)
def test_a_huge_line_comes_back_whole(scripted, unit):
    translator = scripted(answer=lambda sentence, _: sentence)
    line = "가" + unit * (20_000 // len(unit))
    assert translator.translate([line])[0].replace(" ", "") == line.replace(" ", "")
    assert max(map(len, translator.model.seen)) < MAX_CHARACTERS["ko"] + 20


PROTECTED = [
    "https://a.vn/x?y=1",
    "a@b.kr",
    "{name}",
    "%s",
    "<br/>",
    "👍🏽",
    "H5N1",
    "7:45",
    "`zq`",
]
ANSWERS = ["", "...", "xin chào", "zq zq jq, qj", "zqjq wq.", "a b a b a b a b zq", "fq.qz"]


@given(
    st.sampled_from([("ko-vi", "말을"), ("vi-ko", "nói")]),
    st.lists(st.sampled_from(PROTECTED), max_size=15),
    st.sampled_from(ANSWERS),
)
def test_spans_come_through_exactly_once_whatever_the_model_says(scripted, case, spans, answer):
    direction, word = case
    text = f" {word} ".join(["", *spans, ""])
    [output] = scripted(direction, lambda *_: answer).translate([text])
    assert [output.count(span) for span in PROTECTED] == [spans.count(span) for span in PROTECTED]
    assert not re.search("zq(?!`)|jq|wq|fq|qz|qj", output)


@given(
    st.sampled_from(["ko-vi", "vi-ko"]),
    st.text("가은 aàzqZ1.,-*_`<>/[](){}%#@\\\t\n만😀\U000f0000"),
)
def test_any_text_is_translated_and_keeps_its_lines(scripted, direction, text):
    [output] = scripted(direction).translate([text])
    assert [output.count(c) for c in "\n😀\U000f0000"] == [text.count(c) for c in "\n😀\U000f0000"]


@pytest.mark.parametrize("faulty", ["", "Đi và đi và đi và đi zq.", "Mất rồi.", "Có zq zq."])
def test_faulty_output_is_decoded_again(scripted, faulty):
    [found] = scripted(answer=lambda _, second: "Có zq cái." if second else faulty).stream(
        ["3개다."]
    )
    assert (found.text, found.unsure) == ("Có 3 cái.", 0)


@pytest.mark.parametrize(
    ("answer", "text"), [("Có rất rất rất rất nhiều.", "Có rất nhiều 3."), ("", "3개다.")]
)
def test_output_that_stays_faulty_is_repaired_and_unsure(scripted, answer, text):
    [found] = scripted(answer=lambda *_: answer).stream(["3개다."])
    assert (found.text, found.unsure) == (text, 1)


def test_alternatives_do_not_change_the_translation(scripted):
    def answer(_, second):
        scored = (
            [("Có zq.", -1.9), ("Mất.", -2.1), ("Là zq.", -2.2)] if second else [("Được zq.", -2)]
        )
        return [Hypothesis(text, score, score) for text, score in scored]

    [found] = scripted(answer=answer).stream(["3개다."], n_best=3)
    assert (found.text, found.score, found.unsure) == ("Được 3.", -2, 1)
    assert found.alternatives == [("Có 3.", -1.9), ("Là 3.", -2.2)]


def test_an_endless_stream_is_answered_and_repeats_are_decoded_once(scripted):
    translator = scripted()
    found = list(islice(translator.stream(f"{number}번이다." for number in count()), 2000))
    assert found[-1].text == "«1999번이다»."
    assert translator.model.seen == ["zq번이다."]


@pytest.mark.parametrize("texts", ["한 문장", ["가" * 1_000_001]])
def test_bad_arguments_are_refused(scripted, texts):
    with pytest.raises(KoviError):
        scripted().translate(texts)


def test_a_real_model_is_not_swayed_by_neighbours(tiny_run, starter_pairs):
    translator = Translator.load(tiny_run.output, to="vi")
    lines = [ko for ko, _ in starter_pairs[::400]]
    together = [found.score for found in translator.stream(lines)]
    alone = [found.score for line in lines for found in translator.stream([line])]
    assert together == pytest.approx(alone, abs=0.05)
    with pytest.raises(KoviError, match="each direction"):
        Translator.load(tiny_run.output / "models")


def test_an_exported_model_needs_no_torch(tiny_run):
    script = (
        "import sys, kovi; translator = kovi.Translator.load(sys.argv[1], 'ko');"
        "assert '7' in translator.translate(['Có 7 cái.'])[0] and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tiny_run.output], check=True)
