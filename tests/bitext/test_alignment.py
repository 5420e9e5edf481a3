import random

import pytest

from kovi.bitext.alignment import align_texts, read_document

BEADS = [
    (
        "경찰은 어젯밤 은행을 턴 남자를 체포했다.",
        "Cảnh sát đã bắt người đàn ông cướp ngân hàng đêm qua.",
    ),
    ("올여름에는 가뭄 때문에 쌀 생산량이 크게 줄었다.", ""),
    (
        "박물관은 고대 도자기 전시회를 열고, 학생에게는 입장료를 받지 않는다.",
        "Bảo tàng mở triển lãm đồ gốm cổ đại. Học sinh không phải trả tiền vé vào cửa.",
    ),
    ("", "Các bác sĩ khuyên mọi người nên ăn ít đường và muối."),
    (
        "새 철도가 개통되었다. 이 철도는 항구와 공항을 연결한다.",
        "Tuyến đường sắt mới khai thông nối cảng với sân bay.",
    ),
    ("대통령은 다음 달에 유럽을 방문한다.", "Tổng thống sẽ thăm châu Âu vào tháng sau."),
]


def aligned(ko, vi):
    return [pair[:2] for pair in align_texts(" ".join(ko), " ".join(vi))]


def test_merges_and_skips():
    assert aligned(*zip(*BEADS, strict=True)) == [bead for bead in BEADS if all(bead)]


@pytest.mark.parametrize("ko", ["", " \n", BEADS[1][0]])
def test_nothing_matches(ko):
    assert align_texts(ko, BEADS[0][1]) == []


def test_chapters_missing_from_either_side(starter_pairs):
    single = [
        pair for pair in starter_pairs if all(s.count(".") == s.endswith(".") == 1 for s in pair)
    ]
    pairs = random.Random(0).sample(single, 600)
    ko, vi = zip(*pairs, strict=True)
    found = set(aligned(ko[:100] + ko[300:], vi[:400] + vi[500:]))
    gold = {*pairs[:100], *pairs[300:400], *pairs[500:]}
    assert len(found ^ gold) < 10


def test_korean_wrapped_inside_words_is_mended():
    sentences = [ko for ko, _ in BEADS if ko] * 2
    text = " ".join(sentences)
    wrapped = "\n".join(text[start : start + 23] for start in range(0, len(text), 23))
    mended = read_document(wrapped, "ko").sentences
    assert [s.replace(" ", "") for s in mended] == [
        s.replace(" ", "") for s in read_document(text, "ko").sentences
    ]
    broken = set(wrapped.split()) - set(text.split())
    assert len(broken & set(" ".join(mended).split())) < len(broken) / 2
