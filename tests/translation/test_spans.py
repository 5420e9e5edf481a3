import pytest
from hypothesis import given
from hypothesis import strategies as st

from kovi.text.numbers import find_numbers
from kovi.translation.particles import agree
from kovi.translation.spans import find_spans


@pytest.mark.parametrize(
    ("lang", "text", "outputs"),
    [
        ("ko", "3만 5천 원과 1억 2천만 원", ["35.000", "120 triệu"]),
        ("ko", "2조 원, 1,250.5kg, 3~5만 명", ["2.000 tỷ", "1.250,5kg", "30.000~50.000"]),
        ("ko", "2024. 3. 5. 오후 7:30에 02-123-4567로", ["2024. 3. 5.", "7:30", "02-123-4567"]),
        ("ko", "https://a.kr/위키/x를 a@b.co로", ["https://a.kr/위키/x", "a@b.co"]),
        ("ko", "{name}님의 %s개, 8%씩 -5℃", ["{name}", "%s", "8%", "-5℃"]),
        (
            "ko",
            "Microsoft Office와 COVID-19는 👨‍👩‍👧 같다",
            ["Microsoft Office", "COVID-19", "👨‍👩‍👧"],
        ),
        ("ko", "버전 2.1은 Python 3.11에서 1.5배 빠르다", ["2.1", "Python 3.11", "1,5"]),
        ("ko", "0과 1만 정답으로 하고 21만 블록마다 바꾼다", ["0", "1", "210.000"]),
        ("vi", "50 nghìn và 2,5 tỷ hay 1.250.000đ", ["5만", "25억", "1,250,000đ"]),
        ("vi", "từ 3 đến 5 triệu, giá 2 triệu rưỡi", ["300만", "500만", "250만"]),
        ("vi", "lúc 17h30 ngày 15/3/2026 gọi 0912 345 678", ["17h30", "15/3/2026", "0912 345 678"]),
        ("vi", "Nam mua iPhone 15 và ki-lô-gam v.v.", ["iPhone 15"]),
        ("vi", "WHO nói ten_bien là 서울 ở www.a.vn.", ["WHO", "ten_bien", "서울", "www.a.vn"]),
        ("vi", "chữ zq trong 3năm", ["zq", "3"]),
    ],
)
def test_what_is_protected(lang, text, outputs):
    assert [span.output for span in find_spans(text, lang)] == outputs


@given(st.integers(1, 9999), st.sampled_from(["", "천", "만", "천만", "억"]))
def test_a_number_keeps_its_value_there_and_back(count, multiplier):
    korean = f"{count:,}{multiplier}"
    [there] = find_spans(korean, "ko")
    [back] = find_spans(there.output, "vi")
    value = find_numbers(korean, "ko")[0].value
    assert find_numbers(there.output, "vi")[0].value == value
    assert find_numbers(f"{back.output} 원", "ko")[0].value == value


@pytest.mark.parametrize(
    ("word", "written", "right"),
    [
        ("병원", "를 간다", "을 간다"),
        ("학교", "은", "는"),
        ("서울", "으로는", "로는"),
        ("부산", "로", "으로"),
        ("학생", "예요.", "이에요."),
        ("친구", "이었다", "였다"),
        ("3", "와", "과"),
        ("2", "을", "를"),
        ("8%", "이", "가"),
        ("Google", "으로", "로"),
        ("Facebook", "가", "이"),
        ("병원(BV)", "’는", "’은"),
        ("[책](http://a.io)", "를", "을"),
        ("학교", "입니다", "입니다"),
        ("3", "가지", "가지"),
        ("2", "은행", "은행"),
        ("2", "과목", "과목"),
    ],
)
def test_a_particle_agrees_with_its_word(word, written, right):
    assert agree(word, written) == right
