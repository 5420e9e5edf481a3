from decimal import Decimal

import pytest

from kovi.text.numbers import find_numbers, unmatched


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("ko", "5만 원입니다", {"5만": "50000"}),
        ("ko", "1억 2천5백만 명", {"1억 2천5백만": "125000000"}),
        ("ko", "3만 5,200개와 1.5억", {"3만 5,200": "35200", "1.5억": "150000000"}),
        ("ko", "3만 5만", {"3만": "30000", "5만": "50000"}),
        ("ko", "40 만 명, 3 만들기", {"40 만": "400000", "3": "3"}),
        ("ko", "제3조와 2조 원", {"3": "3", "2조": "2000000000000"}),
        ("ko", "1,250.75와 1.250", {"1,250.75": "1250.75", "1.250": "1.25"}),
        ("ko", "2024. 3. 5.", {"2024": "2024", "3": "3", "5": "5"}),
        ("vi", "50.000 đồng hay 50 nghìn", {"50.000": "50000", "50 nghìn": "50000"}),
        ("vi", "50,000 hay 50 000", {"50,000": "50000", "50 000": "50000"}),
        ("vi", "1 tỷ 200 triệu", {"1 tỷ 200 triệu": "1200000000"}),
        ("vi", "3 nghìn tỉ, 2 Triệu rưỡi", {"3 nghìn tỉ": "3e12", "2 Triệu rưỡi": "2500000"}),
        ("vi", "2,5 triệu và 1.250.000,5", {"2,5 triệu": "2500000", "1.250.000,5": "1250000.5"}),
        ("vi", "3.5 và 0.125", {"3.5": "3.5", "0.125": "0.125"}),
        ("vi", "2 triệu chứng, 3 tỷ lệ", {"2": "2", "3": "3"}),
        ("vi", "2 triệu 5 năm trước", {"2 triệu": "2000000", "5": "5"}),
        ("vi", "15.3.2026", {"15": "15", "3": "3", "2026": "2026"}),
        ("vi", "không có số", {}),
    ],
)
def test_spans_and_values(lang, text, expected):
    found = {text[number.start : number.end]: number.value for number in find_numbers(text, lang)}
    assert found == {span: Decimal(value) for span, value in expected.items()}


@pytest.mark.parametrize(
    ("ko", "vi", "missing"),
    [
        ("5만 원", "50.000 won", 0),
        ("1,234명", "1,234 người", 0),
        ("3.142", "3,142", 0),
        ("5만 고르세요", "chỉ chọn 5", 0),
        ("5만 원", "5.000 won", 1),
        ("3월 5일", "ngày 6 tháng 3", 1),
    ],
)
def test_unmatched(ko, vi, missing):
    assert len(unmatched(find_numbers(ko, "ko"), find_numbers(vi, "vi"))) == missing


@pytest.mark.parametrize("text", ["9" * 50_000, "1," * 20_000, "1" + "억" * 20_000, "１２٣.٤"])
def test_odd_input_gives_ordered_spans(text):
    numbers = find_numbers(text, "ko")
    edges = [edge for number in numbers for edge in (number.start, number.end)]
    assert numbers and edges == sorted(edges)
