import pytest

from kovi.bitext.cleaning import clean
from kovi.bitext.filters import Reason
from kovi.bitext.pair import Pair
from kovi.config.cleaning import Cleaning

# Written for this test, so that the lexicon has not been trained on them.
PAIRS = [
    Pair(
        "경찰은 어젯밤 은행을 턴 남자를 체포했다.",
        "Cảnh sát đã bắt người đàn ông cướp ngân hàng đêm qua.",
    ),
    Pair("올여름에는 가뭄 때문에 쌀 생산량이 줄었다.", "Mùa hè này sản lượng gạo giảm vì hạn hán."),
    Pair("박물관은 고대 도자기 전시회를 열 예정이다.", "Bảo tàng sẽ mở triển lãm đồ gốm cổ đại."),
    Pair("의사들은 설탕을 적게 먹으라고 권한다.", "Các bác sĩ khuyên nên ăn ít đường."),
    Pair("새 철도는 항구와 공항을 연결한다.", "Tuyến đường sắt mới nối cảng với sân bay."),
    Pair("대통령은 다음 달에 유럽을 방문한다.", "Tổng thống sẽ thăm châu Âu vào tháng sau."),
]


def reasons(pairs, **settings):
    return [reason for _, reason in clean(pairs, Cleaning(**settings))]


def slipped():
    return [*PAIRS[:2], PAIRS[2]._replace(vi=PAIRS[3].vi), *PAIRS[3:]]


def test_the_lexicon_finds_a_slipped_line():
    assert reasons(slipped()) == [None, None, Reason.MISALIGNED, None, None, None]
    assert not any(reasons(slipped(), lexical=False))


def test_embeddings_find_a_slipped_line(encoder_name):
    found = reasons(slipped(), semantic=True, encoder=encoder_name)
    assert found == [None, None, Reason.MISALIGNED, None, None, None]


@pytest.mark.parametrize(
    ("first", "second", "is_duplicate"),
    [
        (("할 수 있다.", "Có thể hoà."), ("할수 있다!", "“có thể hòa”"), True),
        (
            ("키가 큰 사람.", "Người có dáng cao."),
            ("키가 작은 사람.", "Người có dáng thấp."),
            False,
        ),
        (("기온은 -5도", "Nhiệt độ -5"), ("기온은 5도", "Nhiệt độ 5"), False),
        (("길이 1.5미터", "Dài 1,5 mét"), ("길이 15미터", "Dài 15 mét"), False),
        (("배", "quả lê"), ("배", "con tàu"), False),
    ],
)
def test_duplicates_across_sources(first, second, is_duplicate):
    found = reasons([Pair(*first, "a"), Pair(*second, "b")], lexical=False)
    assert found == [None, Reason.DUPLICATE if is_duplicate else None]


def test_length_is_limited_after_splitting():
    joined = Pair(*(" ".join(side) for side in list(zip(*PAIRS, strict=True))[:2]))
    assert [pair for pair, _ in clean([joined], Cleaning(max_words=20))] == PAIRS
    assert reasons([joined], max_words=20, split_sentences=False) == [Reason.TOO_LONG]
    assert reasons([Pair("가" * 100_000, "a" * 200_000)]) == [Reason.TOO_LONG]


def test_workers_give_the_verdicts_of_one_process(monkeypatch):
    pairs = [pair._replace(line=line) for line, pair in enumerate(PAIRS * 2)]
    alone = list(clean(pairs, Cleaning(lexical=False)))
    monkeypatch.setattr("kovi.bitext.cleaning._CHUNK", 2)
    assert list(clean(pairs, Cleaning(lexical=False))) == alone
