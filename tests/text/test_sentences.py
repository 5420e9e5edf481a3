import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kovi.text.sentences import split_sentences, wrapped_paragraphs


def paragraphs(text):
    return [" ".join(lines) for lines in wrapped_paragraphs(text)]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("ko", "비가 온다. |우산이 있니? |없어!"),
        ("ko", "집에 갔다.|그리고 잤다."),
        ("ko", "2024. 3. 5. 회의에서 3.5%를 올렸다. |끝."),
        ("ko", "1. 손을 씻는다. |2. 밥을 먹는다."),
        ("ko", '그는 "늦었다. 어서 가자."라고 말했다. |나는 일어섰다.'),
        ("ko", '"어디 가?" 하고 물었다. |"집에 가." |"왜?"'),
        ("ko", "그게... 잘 모르겠어요... |미안해요."),
        ("ko", "조지 W. 부시가 왔다(어제였다. 비가 왔다). |모두 놀랐다."),
        ("vi", "Trời mưa. |Bạn có ô không? |Không!"),
        ("vi", "GS. TS. Lan sống ở TP. Hồ Chí Minh từ năm 1990. |Bà dạy toán."),
        ("vi", "Anh ấy bị viêm gan B. |Ông George W. Bush và J. K. Rowling thì không."),
        ("vi", "Có cam, táo, v.v. và cả lê... nhưng đắt. |Giá là 1.500 đồng."),
        ("vi", '"Đi đâu?" anh hỏi. |"Về nhà."'),
        ("vi", "Điều 1. Xem www.example.vn nhé."),
        ("vi", "trời tối. |lửa đã tắt."),
        ("vi", "Tiêu đề\n\n|Câu đầu."),
    ],
)
def test_boundaries(lang, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert split_sentences(marked.replace("|", ""), lang) == expected


@settings(max_examples=300)
@given(st.text(' \n\t.?…。"“”()aB1가다'), st.sampled_from(["ko", "vi"]))
def test_only_the_space_between_is_lost(text, lang):
    for sentence in split_sentences(text, lang):
        assert sentence == sentence.strip() != ""
        gap, found, text = text.partition(sentence)
        assert found and not gap.strip()
    assert not text.strip()


@pytest.mark.parametrize(
    ("title", "sentence", "width"),
    [
        ("Mùa mưa", "Năm nay mưa đến sớm ở Hà Nội và kéo dài suốt ba tuần liền không ngớt.", 48),
        ("장마", "올해는 비가 일찍 시작되어 서울에서 삼 주 동안 쉬지 않고 계속 내렸다.", 26),
    ],
)
def test_wrapped_lines_are_mended(title, sentence, width):
    body = " ".join([sentence] * 3)
    mended = paragraphs(f"{title}\n{textwrap.fill(body, width)}\n- {title}")
    assert " ".join(mended[1:-1]) == body
    assert all(line.endswith(".") for line in mended[1:-1])
    assert (mended[0], mended[-1]) == (title, f"- {title}")


@pytest.mark.parametrize("end", [".", ""])
def test_whole_lines_stay_apart(end):
    lines = [f"hôm nay là ngày thứ {day} trời mưa rất to ở thành phố{end}" for day in range(5)]
    assert paragraphs("\n".join(lines)) == lines


def test_long_paragraphs_that_end_in_commas_are_not_wrapped_lines():
    lines = ["Xét rằng " + "mọi người đều bình đẳng, " * 9 + "và tự do,"] * 4 + ["Nay công bố."]
    assert paragraphs("\r".join(lines)) == lines
